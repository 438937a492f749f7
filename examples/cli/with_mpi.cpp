// `runlens-mpi`: the same tool, with `trace` shared out among MPI's processes.

#include "team.hpp"

#include <runlens/job/mpi.hpp>
#include <runlens/job/summarize_together.hpp>

void cli::hand_over_to_mpi(char** /*argv*/) {}

std::unique_ptr<runlens::process_team> cli::join_team() {
    return std::make_unique<runlens::mpi_team>();
}

std::optional<runlens::trace_summary>
cli::summarize_with(runlens::process_team* team, std::vector<std::filesystem::path> const& paths,
                    runlens::summary_options const& options) {
    return runlens::summarize_together(*team, paths, options);
}
