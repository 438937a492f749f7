#pragma once

#include <runlens/core/version.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::vector<char*> c_strings(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (auto& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

/// The standard output of a program on PATH, started without a shell; nothing unless it exits with
/// 0. `variables` are its whole environment, each `NAME=VALUE`.
inline std::optional<std::string> run_program(std::vector<std::string> arguments,
                                              std::vector<std::string> variables) {
    auto const argv = c_strings(arguments);
    auto const envp = c_strings(variables);
    std::array<int, 2> pipe_ends{};
    if (::pipe2(pipe_ends.data(), O_CLOEXEC) != 0) {
        return std::nullopt;
    }
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, pipe_ends[1], STDOUT_FILENO);
    ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    bool const started =
        ::posix_spawnp(&child, argv.front(), &actions, nullptr, argv.data(), envp.data()) == 0;
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(pipe_ends[1]);

    std::string output;
    std::array<char, 4096> buffer{};
    while (true) {
        auto const count = ::read(pipe_ends[0], buffer.data(), buffer.size());
        if (count > 0) {
            output.append(buffer.data(), static_cast<std::size_t>(count));
        } else if (count == 0 || errno != EINTR) {
            break;
        }
    }
    ::close(pipe_ends[0]);

    int status = -1;
    while (started && ::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0 ? std::optional{std::move(output)} : std::nullopt;
}

} // namespace runlens::detail
