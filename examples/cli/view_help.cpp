#include "view_help.hpp"

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/job/summarize_traces.hpp>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace cli {
namespace {

using view_names = std::vector<std::string_view>;

/// Each view's name, and what it shows.
std::vector<std::pair<std::string_view, std::string_view>> described_views() {
    std::vector<std::pair<std::string_view, std::string_view>> views;
    for (auto const& [view, name] : runlens::enumerators<runlens::trace_view>) {
        views.emplace_back(name, describe_view(view));
    }
    views.insert(views.end(),
                 {{"critical_path", "What the job waited for, across ranks; not among all"},
                  {"events", "Each device event, with its launch and operator; only alone"},
                  {"host_events", "Each host range; only alone"}});
    return views;
}

} // namespace

std::string help_on_views() {
    view_names const leading{"steps", "kernels",     "operators",  "phases",
                             "idle",  "collectives", "efficiency", "critical_path"};
    std::vector<std::pair<std::string_view, view_names>> groups{
        {"Devices", {"devices", "streams", "copies", "memory"}},
        {"Kernels", {"categories", "kernel_types", "sequences", "counters", "operator_counters"}},
        {"Your code", {"lines", "annotations", "modules", "module_classes", "shapes", "origins"}},
        {"Waiting", {"time_sinks", "gaps", "waits"}},
        {"The host", {"host_ranges", "host_phases", "launches", "queues"}},
        {"Every event", {"events", "host_events"}}};
    auto const views = described_views();
    view_names others;
    for (auto const& view : views) {
        auto const has_it = [&](auto const& group) {
            return std::ranges::count(group.second, view.first) > 0;
        };
        if (std::ranges::count(leading, view.first) == 0 && std::ranges::none_of(groups, has_it)) {
            others.push_back(view.first);
        }
    }
    groups.emplace_back("Others", others);

    std::string help = "Tables in place of the overview, or all:";
    for (auto const name : leading) {
        auto const view = std::ranges::find(views, name, [](auto const& one) { return one.first; });
        help += fmt::format("\n  {:<14} {}", name, view->second);
    }
    help += "\nMore, which --help-views describes:";
    for (auto const& [title, names] : groups) {
        help +=
            fmt::format("\n  {:<14} {}", std::string{title} + ':', runlens::detail::joined(names));
    }
    return help;
}

std::string help_on_every_view() {
    std::string help;
    for (auto const& [name, text] : described_views()) {
        help += fmt::format("{:<18} {}\n", name, text);
    }
    return help;
}

} // namespace cli
