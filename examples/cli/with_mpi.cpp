// `runlens-mpi`: the same tool, with the reading of traces shared out among MPI's processes.

#include "team.hpp"

#include <runlens/job/mpi.hpp>
#include <runlens/job/summarize_together.hpp>
#include <runlens/replay/replay_together.hpp>

void cli::hand_over_to_mpi(char** /*argv*/) {}

std::optional<runlens::trace_summary>
cli::summarize_in_team(std::vector<std::filesystem::path> const& paths,
                       runlens::summary_options const& options) {
    runlens::mpi_team team;
    return runlens::summarize_together(team, paths, options);
}

std::optional<runlens::replay_graph>
cli::replay_in_team(std::vector<std::filesystem::path> const& paths,
                    runlens::summary_options const& options) {
    runlens::mpi_team team;
    return runlens::replay_together(team, paths, options);
}
