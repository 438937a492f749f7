#pragma once

// Runs a command as a shell would, and ends as that command did.

#include <runlens/core/environment.hpp>

#include <csignal>
#include <string>
#include <vector>

namespace cli {

struct command_outcome {
    bool has_started = false;
    int wait_status = 0; ///< As from `waitpid`, or as a shell has it for what cannot be started.
};

/// While one exists, signals wait to be passed on. Make it before any thread is started.
class signal_relay {
public:
    signal_relay();
    signal_relay(signal_relay const&) = delete;
    signal_relay& operator=(signal_relay const&) = delete;
    ~signal_relay();

    /// The command has this process's streams and group. Prints an error if it cannot be started.
    command_outcome run(std::vector<std::string> command, runlens::environment const& variables);

private:
    sigset_t relayed_{};
    sigset_t earlier_{};
};

/// The exit status for that status of `waitpid`. If a signal ended the command, dies of the same.
int end_like(int wait_status);

} // namespace cli
