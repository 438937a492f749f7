// The ordinary tool, which does not link MPI and so starts on any machine.

#include "commands.hpp"

#include <runlens/job/process_team.hpp>

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <system_error>

void cli::hand_over_to_mpi(char** argv) {
    bool const was_launched =
        std::getenv("PMIX_RANK") != nullptr || std::getenv("OMPI_COMM_WORLD_RANK") != nullptr;
    if (was_launched && std::getenv("RUNLENS_NO_MPI") == nullptr) {
        std::error_code ignored;
        auto const sibling = std::filesystem::read_symlink("/proc/self/exe", ignored)
                                 .replace_filename("runlens-mpi");
        ::execv(sibling.c_str(), argv);
    }
}

std::unique_ptr<runlens::process_team> cli::join_team() {
    return nullptr;
}
