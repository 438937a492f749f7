#pragma once

// Runs a command as a shell would, and ends as that command did.

#include <runlens/core/environment.hpp>

#include <csignal>
#include <string>
#include <vector>

namespace cli {

/// While one exists, signals wait to be passed on. Make it before any thread is started.
class signal_relay {
public:
    signal_relay();
    signal_relay(signal_relay const&) = delete;
    signal_relay& operator=(signal_relay const&) = delete;
    ~signal_relay();

    /// Gives the status of `waitpid`. The command has this process's streams and group. One that
    /// cannot be started gets an error message, and a shell's status for that.
    int run(std::vector<std::string> command, runlens::environment const& variables);

private:
    sigset_t relayed_{};
    sigset_t earlier_{};
};

/// The exit status for that status of `waitpid`. If a signal ended the command, dies of the same.
int end_like(int wait_status);

} // namespace cli
