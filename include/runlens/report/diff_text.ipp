#pragma once

#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/diagnostics_section.hpp>
#include <runlens/report/detail/diff_sections.hpp>
#include <runlens/report/diff_text.hpp>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE presentation present(run_diff const& result, diff_text_options const& options) {
    presentation shown{.title = "Run comparison",
                       .facts = {{"before", detail::compared_text(result.before)},
                                 {"after", detail::compared_text(result.after)}},
                       .sections = detail::diff_sections(result, options.top)};
    shown.verdicts = detail::shown_verdicts(result.gates);
    return shown;
}

RUNLENS_INLINE std::string to_text(run_diff const& result, diff_text_options const& options) {
    return to_text(present(result, options));
}

RUNLENS_INLINE std::string to_markdown(run_diff const& result, diff_text_options const& options) {
    auto shown = present(result, options);
    shown.sections.push_back(detail::diagnostics_section(result.diagnostics, options.top));
    return to_markdown(shown);
}

RUNLENS_INLINE table diff_table(run_diff const& result) {
    table all{{"area", "name", "before", "after", "change", "note"}};
    auto const add = [&](auto const&... cell) { all.rows.push_back({runlens::to_value(cell)...}); };
    auto const times = detail::all_times(result);
    for (auto const& row : result.differs ? times : std::vector<time_change>{}) {
        add(std::string_view{"time"}, row.name, row.before_ns, row.after_ns, row.change_ns,
            row.certainty);
    }
    for (auto const& row : result.differs ? result.phases : std::vector<phase_change>{}) {
        add(std::string_view{"time"}, row.time.name, row.time.before_ns, row.time.after_ns,
            row.time.change_ns, row.time.certainty);
    }
    for (auto const& [area, rows] : {std::pair{"category", &result.categories},
                                     {"kernel", &result.kernels},
                                     {"operator", &result.operators},
                                     {"host_range", &result.host_ranges}}) {
        for (auto const& row : *rows) {
            add(area, row.name, row.before_ns, row.after_ns, row.change_ns, row.kind);
        }
    }
    if (auto const& peak = result.peak_memory; peak && peak->change != 0) {
        add(std::string_view{"memory"}, peak->name, peak->before, peak->after, peak->change,
            peak->direction);
    }
    for (auto const* const rows : {&result.memory_kinds, &result.memory_lines}) {
        for (auto const& row : *rows) {
            add(std::string_view{"memory"}, row.name, row.before_bytes, row.after_bytes,
                row.change_bytes, nullptr);
        }
    }
    for (auto const& row : result.metrics) {
        add(std::string_view{"metric"}, row.name, row.before, row.after, row.change, row.direction);
    }
    for (auto const& [area, rows] : {std::pair{"setup", &result.setup},
                                     {"config", &result.config},
                                     {"dimension", &result.dimensions}}) {
        for (auto const& row : *rows) {
            add(area, row.path, row.before, row.after, nullptr, row.kind);
        }
    }
    for (auto const& row : result.gates) {
        add(std::string_view{"gate"}, row.gate, nullptr, nullptr, nullptr, row.verdict);
    }
    return all;
}

} // namespace runlens
