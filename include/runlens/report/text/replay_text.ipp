#pragma once

#include <runlens/analysis/time_parts.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/table.hpp>
#include <runlens/format/units.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/report/text/detail/readable_table.hpp>
#include <runlens/report/text/detail/text_parts.hpp>
#include <runlens/report/text/replay_text.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// The first `top` rows, each with its name cut to fit a line, and a word on those left out.
template <class Row>
std::string top_rows_text(std::vector<Row> rows, std::size_t top) {
    constexpr std::size_t name_width = 60;
    auto const left_out = rows.size() - std::min(rows.size(), top);
    rows.resize(rows.size() - left_out);
    if constexpr (requires { rows.front().name; }) {
        for (auto& row : rows) {
            row.name = fit(row.name, name_width);
        }
    }
    return readable_text(to_table(rows), name_width) +
           (left_out > 0 ? fmt::format("and {} more; see --top\n", left_out) : "");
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

inline std::string caveat_lines(std::vector<std::string> const& caveats) {
    std::string out;
    for (auto const& caveat : caveats) {
        out += wrapped(caveat, "? ");
    }
    return out.empty() ? out : '\n' + out;
}

inline std::string readable_time(nanoseconds time) {
    return format_duration(static_cast<double>(time));
}

inline std::string outcome_text(prediction const& result) {
    if (result.declined) {
        return wrapped("No prediction: " + *result.declined + '.', "! ");
    }
    if (result.changes.empty()) {
        return {};
    }
    auto const gain = result.gain_ns.value_or(0);
    auto const difference =
        gain == 0
            ? std::string{"no different"}
            : fmt::format("{} {} ({})", readable_time(std::abs(gain)), gain > 0 ? "less" : "more",
                          format_percent(ratio(std::abs(gain), result.replayed_ns)));
    return wrapped(fmt::format("With {}: {}, which is {}.",
                               printable(joined(result.changes, " and ")),
                               readable_time(result.predicted_ns.value_or(0)), difference),
                   "");
}

inline std::string before_and_after_text(prediction const& result) {
    std::vector<text_row> lines{
        {"", "step", "compute", "exposed communication", "exposed copies", "idle"}};
    auto const add_line = [&](char const* title, nanoseconds whole, time_parts const& parts) {
        lines.push_back({title, readable_time(whole), readable_time(parts.compute_ns),
                         readable_time(parts.exposed_communication_ns),
                         readable_time(parts.exposed_memory_ns), readable_time(parts.idle_ns)});
    };
    if (!result.before) {
        return {};
    }
    add_line("before", result.replayed_ns, *result.before);
    if (result.after && !result.changes.empty()) {
        add_line("after", result.predicted_ns.value_or(0), *result.after);
    }
    return '\n' + align_columns(lines, "<>>>>>");
}

} // namespace detail

RUNLENS_INLINE std::string to_text(critical_path const& path, std::size_t top) {
    auto out = detail::wrapped(
        fmt::format("Critical path: {} over {}, {} of it unexplained. By kind: {}.",
                    detail::readable_time(path.total_ns), detail::counted(path.steps, "step"),
                    format_percent(detail::ratio(path.unexplained_ns, path.total_ns)),
                    detail::shares_by_kind(path.rows)),
        "");
    out += path.ranks.size() > 1 ? '\n' + detail::top_rows_text(path.ranks, top) : "";
    out += '\n' + detail::top_rows_text(path.rows, top);
    if (!path.slack.empty()) {
        out += "\nSlack, or how much later one run could end without delaying the job:\n" +
               detail::top_rows_text(path.slack, top);
    }
    auto caveats = path.caveats;
    if (path.inferred_stream_waits > 0) {
        caveats.push_back(fmt::format("Waits between streams: {} recorded, {} inferred.",
                                      format_count(path.recorded_stream_waits),
                                      format_count(path.inferred_stream_waits)));
    }
    return out + detail::caveat_lines(caveats);
}

RUNLENS_INLINE std::string to_text(prediction const& result, std::size_t top) {
    bool const is_changed = !result.changes.empty() && !result.declined;
    return fmt::format("Mean of {}: {} recorded, {} replayed, of which {} ({}) is unexplained.\n",
                       detail::counted(result.steps, "step"),
                       detail::readable_time(result.recorded_ns),
                       detail::readable_time(result.replayed_ns),
                       detail::readable_time(result.unexplained_ns),
                       format_percent(detail::ratio(result.unexplained_ns, result.replayed_ns))) +
           detail::outcome_text(result) + detail::before_and_after_text(result) + '\n' +
           detail::wrapped(fmt::format("What limits a step{}: {}.", is_changed ? " then" : "",
                                       detail::shares_by_kind(result.limits)),
                           "") +
           detail::top_rows_text(result.limits, top) + detail::caveat_lines(result.caveats);
}

} // namespace runlens
