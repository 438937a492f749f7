#include "child_process.hpp"

#include "../console.hpp"

#include <runlens/core/detail/run_program.hpp>

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace cli {

signal_relay::signal_relay() {
    ::sigemptyset(&relayed_);
    for (int const number :
         {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD}) {
        ::sigaddset(&relayed_, number);
    }
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL)); // If ignored, it would take the status away.
    ::pthread_sigmask(SIG_BLOCK, &relayed_, &earlier_);
}

signal_relay::~signal_relay() {
    for (timespec const no_time{}; ::sigtimedwait(&relayed_, nullptr, &no_time) > 0;) {
        // These were meant for the command, which has ended.
    }
    ::pthread_sigmask(SIG_SETMASK, &earlier_, nullptr);
}

command_outcome signal_relay::run(std::vector<std::string> command,
                                  runlens::environment const& variables) {
    std::vector<std::string> assignments;
    for (auto const& [name, value] : variables) {
        assignments.push_back(name + '=' + value);
    }
    sigset_t ignored_here;
    ::sigemptyset(&ignored_here);
    ::sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigmask(&attributes, &earlier_);
    ::posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    pid_t child = 0;
    int const failure = ::posix_spawnp(&child, command.front().c_str(), nullptr, &attributes,
                                       runlens::detail::c_strings(command).data(),
                                       runlens::detail::c_strings(assignments).data());
    ::posix_spawnattr_destroy(&attributes);
    if (failure != 0) {
        print_error(command.front() + ": cannot run: " + std::generic_category().message(failure));
        return {.wait_status = W_EXITCODE(failure == ENOENT ? 127 : 126, 0)};
    }
    int status = 0;
    while (::waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal{};
        // A terminal sends its signals to the whole group, so the command has had those.
        if (::sigwaitinfo(&relayed_, &signal) > 0 && signal.si_signo != SIGCHLD &&
            signal.si_code != SI_KERNEL && signal.si_pid != child) {
            ::kill(child, signal.si_signo);
        }
    }
    return {.has_started = true, .wait_status = status};
}

int end_like(int wait_status) {
    if (WIFSIGNALED(wait_status)) {
        rlimit const no_core{};
        ::setrlimit(RLIMIT_CORE, &no_core); // Ours would replace the command's.
        static_cast<void>(std::signal(WTERMSIG(wait_status), SIG_DFL));
        static_cast<void>(std::raise(WTERMSIG(wait_status)));
        return 128 + WTERMSIG(wait_status);
    }
    return WEXITSTATUS(wait_status);
}

} // namespace cli
