#pragma once

// The table of commands. Each has a file in commands/, with its flags, its help and its body. To
// add one, write that file, and list it here and in meson.build.

#include <string>
#include <vector>

namespace CLI {
class App;
} // namespace CLI

namespace cli {

/// What a command may need of the process, besides its flags.
struct invocation {
    std::vector<std::string> job_command{}; ///< The words after `--`.
    int exit_status = 0;
};

struct command {
    char const* name = "";
    char const* summary = "";
    /// Adds the flags, and the body as the callback.
    void (*define)(CLI::App&, invocation&) = nullptr;
    bool takes_job_command = false;
    bool is_shared_under_mpi = false;
};

command record_command();
command report_command();
command diff_command();
command trend_command();
command trace_command();
command predict_command();
command advise_command();
command memory_command();
command hang_command();
command config_command();
command layout_command();
command ranks_command();
command metrics_command();
command describe_command();

/// In the order of the help.
inline std::vector<command> all_commands() {
    return {record_command(),  report_command(),  diff_command(),   trend_command(),
            trace_command(),   predict_command(), advise_command(), memory_command(),
            hang_command(),    config_command(),  layout_command(), ranks_command(),
            metrics_command(), describe_command()};
}

/// The whole tool. It returns the exit status.
int run_tool(int argc, char** argv);

} // namespace cli
