#pragma once

// What the commands share: the standard streams, and flags that name things in the library.

#include "arguments.hpp"

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/job/trace_view.hpp>

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// Writes to standard output, and throws if that fails.
void print_result(std::string_view text);

/// Writes to standard error, where there is nowhere to report a failure.
void print_aside(std::string const& text);

/// Writes to standard error: the first few of each code, so that one kind cannot hide another.
void print_diagnostics(std::vector<runlens::diagnostic> const& diagnostics);

/// Prints those that affect an answer made of `views`, or all with `--verbose`.
void warn(std::vector<runlens::diagnostic> const& diagnostics, common_arguments const& arguments,
          std::vector<runlens::trace_view> const& views = {});

/// Warns of the diagnostics, or in strict mode throws the first.
void report(std::vector<runlens::diagnostic> const& diagnostics, common_arguments const& arguments);

/// Warns that `flag` changes nothing, if so. It is no error, since scripts may pass it always.
void warn_if_unused(bool is_unused, std::string const& flag, std::string const& circumstance);

/// Makes Ctrl-C say so, and a limit on file size an error of the write that meets it.
void handle_signals();

void print_error(std::string_view message);

[[noreturn]] void throw_usage(std::string const& message);

/// Throws a `flag_error`.
[[noreturn]] void throw_bad_value(std::string const& flag, std::string const& complaint);

runlens::limits limits_from(common_arguments const& arguments);

/// The enumerator that the value of `flag` names. `others` ends the list of choices in the error.
template <class Enum>
Enum choice_from(std::string const& flag, std::string const& value,
                 std::string const& others = {}) {
    if (auto const choice = runlens::enum_from_name<Enum>(value)) {
        return *choice;
    }
    std::string names;
    for (auto const& [ignored, name] : runlens::enumerators<Enum>) {
        names.append(names.empty() ? "" : ", ").append(name);
    }
    throw_bad_value(flag, "'" + value + "' is not one of " + names + others);
}

/// A line on standard error that is redrawn in place, and wiped at the end. It stays hidden off a
/// terminal, and for work that ends at once.
class status_line {
public:
    status_line();
    status_line(status_line const&) = delete;
    status_line& operator=(status_line const&) = delete;
    ~status_line();

    /// Whether it is time to draw again.
    [[nodiscard]] bool is_due() const;
    void draw(std::string const& text);

private:
    std::chrono::steady_clock::time_point due_;
    bool on_terminal_;
    bool drawn_ = false;
};

} // namespace cli
