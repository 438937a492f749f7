#pragma once

#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/hang_sections.hpp>
#include <runlens/report/hang_text.hpp>

#include <algorithm>
#include <cstddef>
#include <string>

namespace runlens {

RUNLENS_INLINE presentation present(hang_report const& report, std::size_t top) {
    auto const remarks = detail::hang_remarks(report);
    auto waits = detail::waits_table(report, top);
    waits.how_to_see_more = "see --top";
    return {.title = "Hang",
            .headline = fmt::format("Dumps of {} of {}", format_count(report.dumps),
                                    detail::counted(report.world_size, "rank")),
            .sections = {{"Findings", {remarks.begin(), remarks.end()}},
                         detail::section_of("Who waits for whom", waits)}};
}

RUNLENS_INLINE std::string to_text(hang_report const& report, std::size_t top) {
    return to_text(present(report, top));
}

RUNLENS_INLINE table hang_table(hang_report const& report) {
    table all{{"verdict", "doubt", "rank", "cause", "server", "device_id", "operation", "group",
               "sequence", "file", "line"}};
    auto const add = [&](auto const&... cell) {
        all.rows.push_back({runlens::to_value(report.verdict), runlens::to_value(report.doubt),
                            runlens::to_value(cell)...});
        all.rows.back().resize(all.columns.size());
    };
    for (auto const& one : report.culprits) {
        auto const& call = one.awaited;
        add(one.rank, one.cause, one.server, one.device_id, call.operation, call.group,
            call.sequence, call.file, call.line);
    }
    if (report.culprits.empty()) {
        add();
    }
    return all;
}

} // namespace runlens
