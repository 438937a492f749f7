#include "console.hpp"

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/messages.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/report/verbosity.hpp>

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <map>
#include <system_error>

namespace cli {
namespace {

constexpr std::chrono::milliseconds redraw_period{100};
constexpr char const* wipe_line = "\r\x1b[K";

/// The process then dies of the signal, so that a shell's loop stops too.
void end_on_interrupt(int number) {
    constexpr std::string_view message = "\nerror: interrupted\n";
    [[maybe_unused]] auto const ignored = ::write(STDERR_FILENO, message.data(), message.size());
    static_cast<void>(std::signal(number, SIG_DFL));
    static_cast<void>(std::raise(number));
}

} // namespace

void print_aside(std::string const& text) {
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void handle_signals() {
    if (std::signal(SIGINT, end_on_interrupt) == SIG_IGN) { // As in a background job.
        static_cast<void>(std::signal(SIGINT, SIG_IGN));
    }
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        throw runlens::error{runlens::error_code::io,
                             "cannot write the result: " + std::generic_category().message(errno)};
    }
}

void print_diagnostics(std::vector<runlens::diagnostic> const& diagnostics) {
    constexpr int most_of_a_code = 5;
    std::map<std::string, int> seen;
    for (auto const& found : diagnostics) {
        if (++seen[found.code] <= most_of_a_code) {
            print_aside("warning: " + runlens::printable(to_string(found)) + " [" + found.code +
                        "]\n");
        }
    }
    for (auto const& [code, count] : seen) {
        if (count > most_of_a_code) {
            print_aside("warning: " + std::to_string(count - most_of_a_code) + " more of [" + code +
                        "]\n");
        }
    }
}

void warn_if_unused(bool is_unused, std::string const& flag, std::string const& circumstance) {
    if (is_unused) {
        print_diagnostics(
            {{runlens::diagnostic_code::flag_unused, flag + " does nothing " + circumstance}});
    }
}

void warn(std::vector<runlens::diagnostic> const& diagnostics, common_arguments const& arguments,
          std::vector<runlens::trace_view> const& views) {
    print_diagnostics(arguments.verbose ? diagnostics : affecting_answer(diagnostics, views));
}

void report(std::vector<runlens::diagnostic> const& diagnostics,
            common_arguments const& arguments) {
    if (arguments.strict) {
        throw_if_any(diagnostics);
    }
    warn(diagnostics, arguments);
}

void print_error(std::string_view message) {
    print_aside("error: " +
                runlens::detail::defuse_controls(runlens::detail::redact_message(message), U"\n") +
                '\n');
}

void throw_usage(std::string const& message) {
    throw runlens::error{runlens::error_code::invalid_argument, message};
}

void throw_bad_value(std::string const& flag, std::string const& complaint) {
    throw flag_error{flag, complaint};
}

runlens::limits limits_from(common_arguments const& arguments) {
    runlens::limits limits;
    for (std::string_view const setting : arguments.limits) {
        auto const equals = setting.find('=');
        auto const number = runlens::detail::parse_integer<std::size_t>(setting.substr(equals + 1));
        bool applied = false;
        std::string names;
        for_each_field(limits, [&](std::string_view name, std::size_t& limit) {
            names.append(names.empty() ? "" : ", ").append(name);
            if (number && name == setting.substr(0, equals)) {
                limit = *number;
                applied = true;
            }
        });
        if (!applied) {
            throw_bad_value("--limit", "expected NAME=NUMBER with one of " + names + ", not '" +
                                           std::string{setting} + "'");
        }
    }
    return limits;
}

status_line::status_line()
    : due_{std::chrono::steady_clock::now() + redraw_period}, on_terminal_{
                                                                  ::isatty(STDERR_FILENO) == 1} {}

status_line::~status_line() {
    if (drawn_) {
        static_cast<void>(std::fputs(wipe_line, stderr));
    }
}

bool status_line::is_due() const {
    return on_terminal_ && std::chrono::steady_clock::now() >= due_;
}

void status_line::draw(std::string const& text) {
    print_aside(wipe_line + text);
    drawn_ = true;
    due_ = std::chrono::steady_clock::now() + redraw_period;
}

} // namespace cli
