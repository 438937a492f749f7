#include "commands.hpp"
#include "console.hpp"

#include <runlens/config/read_layout.hpp>
#include <runlens/device/rank_table.hpp>
#include <runlens/job/locate_stragglers.hpp>

void cli::locate_stragglers(runlens::trace_summary& summary, trace_arguments const& arguments) {
    if (!arguments.rank_table.empty()) {
        auto const table =
            runlens::load_rank_table(arguments.rank_table, limits_from(arguments.common));
        report(table.diagnostics, arguments.common);
        runlens::locate_stragglers(summary, table.registry);
    }
    if (!arguments.config.empty()) {
        auto const settings = load_source({.file = arguments.config}, arguments.common);
        report(settings.diagnostics(), arguments.common);
        runlens::locate_stragglers(summary,
                                   read_layout(settings, {.world_size = summary.world_size}));
    }
}
