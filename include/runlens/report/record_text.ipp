#pragma once

#include <runlens/config/config.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/memory_sections.hpp>
#include <runlens/report/detail/record_remarks.hpp>
#include <runlens/report/detail/record_sections.hpp>
#include <runlens/report/record_text.hpp>
#include <runlens/run/compare/detail/diff_memory.hpp>
#include <runlens/run/compare/detail/diff_setup.hpp>

#include <cstddef>
#include <string>

namespace runlens {

RUNLENS_INLINE presentation present(run_record const& run, bool verbose) {
    constexpr std::size_t most_host_ranges = 8;
    constexpr std::size_t most_metrics = 12;
    presentation shown{.title = "Run report",
                       .headline = run.source + ": " + detail::record_headline(run),
                       .sections = {detail::findings_section(run, false, verbose)}};
    if (run.profile) {
        detail::add_time_sections(shown, *run.profile, most_host_ranges);
    }
    if (run.memory) {
        constexpr std::size_t most_holders = 3;
        detail::add_memory_sections(shown, gravest_device(run.memory->devices), most_holders);
    }
    shown.sections.push_back(
        detail::section_of("Metrics", detail::last_metrics_table(run.metrics, most_metrics)));
    shown.sections.push_back(detail::section_of("Files", detail::contents_table(run)));
    return shown;
}

RUNLENS_INLINE std::string to_text(run_record const& run) {
    return to_text(present(run));
}

RUNLENS_INLINE table record_table(run_record const& run) {
    table all{{"area", "name", "value"}};
    auto const setup = detail::setup_of(run);
    for (auto const& [name, value] : setup.value().get_object()) {
        all.rows.push_back({"setup", name, value});
    }
    if (run.profile && !run.profile->steps.empty()) {
        auto const mean = mean_of(detail::whole_steps(*run.profile));
        all.rows.push_back({"time", "step_time", mean.time_ns});
        for (auto const& [name, part] : detail::named_parts) {
            all.rows.push_back({"time", name, mean.parts ? to_value(*mean.parts.*part) : nullptr});
        }
    }
    if (auto const peak = detail::peak_memory_of(run)) {
        all.rows.push_back({"memory", "peak_memory", *peak});
    }
    for (auto const& metric : run.metrics) {
        all.rows.push_back({"metric", metric.name, to_value(metric.last)});
    }
    for (auto const& [name, text] : run.dimensions) {
        all.rows.push_back({"dimension", name, text});
    }
    return all;
}

} // namespace runlens
