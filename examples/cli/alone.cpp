// The ordinary tool, which does not link MPI and so starts on any machine.

#include "team.hpp"

#include <runlens/core/environment.hpp>
#include <runlens/job/summarize_traces.hpp>
#include <runlens/replay/replay_graph.hpp>

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

namespace {

std::string name_of_parent() {
    std::string name;
    std::ifstream{"/proc/" + std::to_string(::getppid()) + "/comm"} >> name;
    return name;
}

/// Starting MPI waits for every process of the job. A rank of a training job hands the launcher's
/// variables down to whatever it calls, so they alone do not show that the others will come.
bool is_the_launched_program(std::filesystem::path const& program, runlens::environment variables) {
    if (variables.contains("OMPI_COMM_WORLD_RANK")) {
        return std::filesystem::path{variables["OMPI_COMMAND"]}.filename() == program.filename() &&
               variables["OMPI_NUM_APP_CTX"] == "1";
    }
    return variables.contains("PMIX_RANK") && name_of_parent() == "slurmstepd";
}

} // namespace

void cli::hand_over_to_mpi(char** argv) {
    auto const variables = runlens::process_environment();
    if (!variables.contains("RUNLENS_NO_MPI") && is_the_launched_program(argv[0], variables)) {
        std::error_code ignored;
        auto const sibling = std::filesystem::read_symlink("/proc/self/exe", ignored)
                                 .replace_filename("runlens-mpi");
        ::execv(sibling.c_str(), argv);
    }
}

std::optional<runlens::trace_summary>
cli::summarize_in_team(std::vector<std::filesystem::path> const& paths,
                       runlens::summary_options const& options) {
    return runlens::summarize_traces(paths, options);
}

std::optional<runlens::replay_graph>
cli::replay_in_team(std::vector<std::filesystem::path> const& paths,
                    runlens::summary_options const& options) {
    return runlens::build_replay(paths, options);
}
