// `runlens-mpi`: the same tool, with `trace` shared out among MPI's processes.

#include "commands.hpp"

#include <runlens/job/mpi.hpp>

void cli::hand_over_to_mpi(char** /*argv*/) {}

std::unique_ptr<runlens::process_team> cli::join_team() {
    return std::make_unique<runlens::mpi_team>();
}
