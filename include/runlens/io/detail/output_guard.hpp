#pragma once

// Refuses outputs that would destroy an input, or one another. Files are compared by identity, so
// that no link or other spelling gets past.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/path.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/detail/output_target.hpp>
#include <runlens/io/list_files.hpp>

#include <sys/stat.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace runlens::detail {

struct planned_output {
    std::string flag; ///< How it was asked for.
    std::filesystem::path path;
    /// Text near the start of every output of this kind, by which an earlier one is known.
    std::string mark{};
};

/// Unlike `std::filesystem::equivalent`, it also compares pipes, and files that are yet to be made.
inline bool is_same_file(std::filesystem::path const& one, std::filesystem::path const& other) {
    struct stat first {};
    struct stat second {};
    if (::stat(one.c_str(), &first) != 0 || ::stat(other.c_str(), &second) != 0) {
        return one == other;
    }
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

inline std::filesystem::path target_of_output(std::filesystem::path const& path) {
    auto const expanded = expand_home(path);
    return is_stream(expanded) ? expanded : final_target(expanded);
}

/// Whether the output's path holds nothing, or an earlier output of its kind.
inline bool holds_nothing_else(planned_output const& output) {
    constexpr std::size_t head_bytes = 4096;
    auto const target = target_of_output(output.path);
    if (std::error_code absent; !std::filesystem::is_regular_file(target, absent)) {
        return true;
    }
    std::string head(head_bytes, '\0');
    head.resize(file_source{target}.read(head));
    return head.empty() || (!output.mark.empty() && contains(head, output.mark));
}

inline void check_against_input(planned_output const& output, std::filesystem::path const& input) {
    auto const target = target_of_output(output.path);
    std::error_code absent;
    if (!std::filesystem::is_regular_file(target, absent)) {
        return;
    }
    auto const refuse = [&](std::string const& what) {
        throw error{error_code::invalid_argument,
                    output.flag + " would overwrite " + what + "; choose another name",
                    {.file = output.path.string()}};
    };
    auto const source = input == "-" ? "/dev/stdin" : expand_home(input);
    if (is_same_file(target, source)) {
        refuse("the input, " + input_name(input));
    }
    if (!std::filesystem::is_directory(source, absent) || holds_nothing_else(output)) {
        return;
    }
    for (auto const& file : list_files(source).files) {
        if (is_same_file(target, file)) {
            refuse("part of the input, " + file.string());
        }
    }
}

/// An input is a file, a folder, or `-` for standard input. Of the files in a folder, an output may
/// replace only an empty one or an earlier output of its kind.
inline void check_outputs(std::vector<planned_output> const& outputs,
                          std::vector<std::string> const& inputs) {
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        auto const target = target_of_output(output->path);
        for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
            if (is_same_file(target, target_of_output(earlier->path)) &&
                !is_same_file(target, "/dev/null")) {
                throw error{error_code::invalid_argument,
                            earlier->flag + " and " + output->flag +
                                " would write to the same file; give each its own",
                            {.file = output->path.string()}};
            }
        }
        for (auto const& input : inputs) {
            check_against_input(*output, input);
        }
    }
}

} // namespace runlens::detail
