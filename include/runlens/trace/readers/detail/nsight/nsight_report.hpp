#pragma once

// A `.nsys-rep` file is in a closed format, so Nsight's own `nsys` exports it to a database.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/run_program.hpp>
#include <runlens/core/environment.hpp>
#include <runlens/core/error.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/trace/readers/detail/sqlite_reader.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace runlens::detail {

/// Only its owner can enter it, since an export holds the profiled program's environment.
class temporary_folder {
public:
    temporary_folder() {
        std::error_code failure;
        auto name = (std::filesystem::temp_directory_path(failure) / "runlens-XXXXXX").string();
        if (failure || ::mkdtemp(name.data()) == nullptr) {
            throw error{error_code::io, "cannot make a temporary folder; check TMPDIR"};
        }
        path_ = name;
    }

    temporary_folder(temporary_folder const&) = delete;
    temporary_folder& operator=(temporary_folder const&) = delete;

    ~temporary_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] std::filesystem::path const& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// In quotes, unless a shell would leave it as it is.
inline std::string as_shell_word(std::string_view text) {
    auto const is_plain = [](char c) { return is_identifier_char(c) || contains("./-+", {&c, 1}); };
    std::string word;
    for (char const c : text) {
        word += c == '\'' ? "'\\''" : std::string{c};
    }
    return std::all_of(text.begin(), text.end(), is_plain) ? word : '\'' + word + '\'';
}

inline bool export_with_nsys(std::filesystem::path const& report,
                             std::filesystem::path const& database) {
    std::vector<std::string> variables;
    for (auto const& [name, value] : process_environment()) {
        variables.push_back(name + '=' + value);
    }
    // An absolute path cannot be taken for a flag.
    return run_program({"nsys", "export", "--type", "sqlite", "--output", database.string(),
                        std::filesystem::absolute(report).string()},
                       variables) &&
           std::filesystem::exists(database);
}

inline std::vector<trace> read_nsight_report(trace_file const& file, byte_source& /*bytes*/,
                                             read_options const& options) {
    temporary_folder const folder;
    auto exported = file;
    exported.path = folder.path() / "export.sqlite";
    if (!file.path || !export_with_nsys(*file.path, *exported.path)) {
        throw error{error_code::unsupported,
                    "only Nsight's nsys can open it, and that is not on the PATH or has failed; "
                    "read what this makes of it: nsys export --type sqlite " +
                        as_shell_word(file.path ? file.name : "REPORT.nsys-rep"),
                    {.file = file.name}};
    }
    file_source bytes{*exported.path};
    return read_database(exported, bytes, options);
}

inline trace_reader nsight_report_reader() {
    return {.name = "nsys-rep", .read = read_nsight_report};
}

} // namespace runlens::detail
