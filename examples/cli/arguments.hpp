#pragma once

// The arguments that several commands share. Python's keywords are the names of these fields.

#include <runlens/core/error.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cli {

struct loaded_job;

/// A flag's value cannot be used. The two parts stay apart, since Python names a keyword instead.
class flag_error : public runlens::error {
public:
    flag_error(std::string const& flag, std::string const& complaint)
        : error{runlens::error_code::invalid_argument, flag + ": " + complaint}, flag_{flag},
          complaint_{runlens::error_code::invalid_argument, complaint} {}

    [[nodiscard]] char const* flag() const noexcept { return flag_.what(); }
    [[nodiscard]] char const* complaint() const noexcept { return complaint_.what(); }

private:
    // Exceptions, since copying one cannot throw, and an `error` hides secrets.
    std::runtime_error flag_;
    runlens::error complaint_;
};

enum class output_format { text, json, csv, markdown, html };

struct common_arguments {
    output_format format = output_format::text;
    bool strict = false;
    bool verbose = false;
    std::vector<std::string> limits; ///< Each `NAME=NUMBER`.
};

/// Which part of a job is read, and how. Every command that reads traces takes all of these.
struct reading_arguments {
    std::vector<std::string> ranks; ///< Each a number or a range, as are `steps`.
    std::vector<std::string> steps;
    std::string window;
    std::string annotation;
    bool read_all = false;
    std::size_t threads = 0;
    std::vector<std::string> communication;
    std::optional<std::string> kernel_wait_us;
    std::string step_marker;
    bool skip_python = false;
    bool clip_overruns = false;
    std::string device_model;
    std::vector<std::string> peaks; ///< Each `NAME=NUMBER`.
    /// Called again and again while files are read. It may throw to end the reading.
    std::function<void()> checkpoint;
    std::shared_ptr<loaded_job const> loaded; ///< If set, these traces stand for the files.
};

struct config_source {
    std::string file;
    std::string format{}; ///< Empty for that of the extension.
    std::optional<std::size_t> document{};
};

} // namespace cli
