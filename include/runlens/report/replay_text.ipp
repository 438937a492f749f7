#pragma once

#include <runlens/core/detail/ranking.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/reflected_table.hpp>
#include <runlens/report/detail/time_tables.hpp>
#include <runlens/report/replay_text.hpp>

#include <cstddef>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

template <class Row>
void add_top_rows(section& part, std::vector<Row> const& rows, std::size_t top) {
    auto data = reflected_table(to_table(rows), top, inner_column_width);
    data.how_to_see_more = "see --top";
    add_known_columns(part, std::move(data));
}

/// Such as `kernel 80.1%, transfer 19.0%`.
inline std::string shares_by_kind(std::vector<path_row> const& rows) {
    std::map<path_kind, path_row> kinds;
    for (auto const& row : rows) {
        kinds.try_emplace(row.kind, path_row{.kind = row.kind}).first->second.share += row.share;
    }
    std::vector<std::string> parts;
    for (auto const& row : ranked_values(std::move(kinds), &path_row::share)) {
        parts.push_back(
            fmt::format("{} {}", enum_name(row.kind).value_or(""), format_percent(row.share)));
    }
    return joined(parts);
}

inline void add_outcome(section& part, prediction const& result) {
    if (result.declined) {
        add_remark(part, {remark_kind::problem, "No prediction: " + *result.declined + '.'});
    } else if (!result.changes.empty()) {
        auto const gain = result.gain_ns.value_or(0);
        auto const difference =
            gain == 0 ? std::string{"no different"}
                      : fmt::format("{} {} ({})", format_duration(std::abs(gain)),
                                    gain > 0 ? "less" : "more",
                                    format_percent(ratio(std::abs(gain), result.replayed_ns)));
        add_paragraph(part,
                      fmt::format("With {}: {}, which is {}.", joined(result.changes, " and "),
                                  format_duration(result.predicted_ns.value_or(0)), difference));
    }
}

inline section_table before_and_after(prediction const& result) {
    section_table data{{words_column(""), {"step"}}};
    for (auto const& part : shown_parts) {
        data.columns.push_back({part.name});
    }
    auto const add_row = [&](char const* title, nanoseconds whole, time_parts const& parts) {
        auto& row = data.rows.emplace_back(cells{{title}, duration_cell(whole)});
        for (auto const& part : shown_parts) {
            row.push_back(duration_cell(parts.*part.time));
        }
    };
    if (result.before) {
        add_row("before", result.replayed_ns, *result.before);
    }
    if (result.after && !result.changes.empty()) {
        add_row("after", result.predicted_ns.value_or(0), *result.after);
    }
    return data;
}

inline std::string batch_fit_sentence(batch_fit const& fit) {
    auto const need = "That batch would reserve " + format_bytes(fit.peak_reserved_bytes);
    if (!fit.device_bytes) {
        return need + "; the traces do not say what the device has.";
    }
    return fmt::format("{} of the device's {}, so it {}.", need, format_bytes(*fit.device_bytes),
                       !fit.fits   ? "may not fit"
                       : *fit.fits ? "fits"
                                   : "does not fit");
}

} // namespace detail

RUNLENS_INLINE presentation present(critical_path const& path, std::size_t top, bool verbose) {
    section summary{"Critical path"};
    detail::add_paragraph(
        summary, fmt::format("Critical path: {} over {}, {} of it unexplained. By kind: {}.",
                             format_duration(path.total_ns), detail::counted(path.steps, "step"),
                             format_percent(detail::ratio(path.unexplained_ns, path.total_ns)),
                             detail::shares_by_kind(path.rows)));
    section ranks;
    if (path.ranks.size() > 1) {
        detail::add_top_rows(ranks, path.ranks, top);
    }
    section rows;
    detail::add_top_rows(rows, path.rows, top);
    section slack{.title = "Slack, or how much later one run could end without delaying the job",
                  .has_title_in_text = true};
    detail::add_top_rows(slack, path.slack, top);
    section caveats{"Caveats"};
    detail::add_caveats(caveats, path.caveats);
    if (verbose && path.inferred_stream_waits > 0) {
        detail::add_caveats(caveats,
                            {fmt::format("Waits between streams: {} recorded, {} inferred.",
                                         format_count(path.recorded_stream_waits),
                                         format_count(path.inferred_stream_waits))});
    }
    return {.title = "What the job waited for", .sections = {summary, ranks, rows, slack, caveats}};
}

RUNLENS_INLINE presentation present(prediction const& result, std::size_t top) {
    section outcome;
    detail::add_paragraph(
        outcome,
        fmt::format("Mean of {}: {} recorded, {} replayed, of which {} ({}) is unexplained.",
                    detail::counted(result.steps, "step"), format_duration(result.recorded_ns),
                    format_duration(result.replayed_ns), format_duration(result.unexplained_ns),
                    format_percent(detail::ratio(result.unexplained_ns, result.replayed_ns))));
    detail::add_outcome(outcome, result);
    detail::add_paragraph(outcome, result.memory ? detail::batch_fit_sentence(*result.memory) : "");
    section limits{"Limits"};
    bool const is_changed = !result.changes.empty() && !result.declined;
    detail::add_paragraph(limits,
                          fmt::format("What limits a step{}: {}.", is_changed ? " then" : "",
                                      detail::shares_by_kind(result.limits)));
    detail::add_top_rows(limits, result.limits, top);
    section caveats{"Caveats"};
    detail::add_caveats(caveats, result.caveats);
    return {.title = "Prediction",
            .sections = {outcome, detail::section_of("", detail::before_and_after(result)), limits,
                         caveats}};
}

RUNLENS_INLINE std::string to_text(critical_path const& path, std::size_t top) {
    return to_text(present(path, top));
}

RUNLENS_INLINE std::string to_text(prediction const& result, std::size_t top) {
    return to_text(present(result, top));
}

RUNLENS_INLINE table prediction_table(prediction const& result) {
    auto figures = to_value(result).as_object();
    for (auto const* const list : {"schema", "memory", "limits", "caveats", "diagnostics"}) {
        figures.stable_erase(list);
    }
    figures["changes"] = detail::joined(result.changes, " + ");
    return to_table(figures);
}

} // namespace runlens
