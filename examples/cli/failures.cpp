#include "failures.hpp"

#include <runlens/core/detail/redaction/arguments.hpp>
#include <runlens/core/resources.hpp>
#include <runlens/format/units.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/file_errors.hpp>

#include <sys/resource.h>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace cli {
namespace {

std::string memory_limit() {
    std::string limits;
    for (auto const& [resource, name] :
         {std::pair{RLIMIT_AS, "address space (ulimit -v)"}, {RLIMIT_DATA, "data (ulimit -d)"}}) {
        if (rlimit limit{}; ::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            limits += std::string{limits.empty() ? "the" : ", and the"} + " limit on " + name +
                      " is " + runlens::format_bytes(limit.rlim_cur);
        }
    }
    if (!limits.empty()) {
        return limits;
    }
    auto const available = runlens::usable_resources().available_memory_bytes;
    return available ? "the limit is the " + runlens::format_bytes(*available) + " that are free"
                     : "the system refused more";
}

} // namespace

std::string out_of_memory_message(std::vector<std::string> const& inputs) {
    constexpr std::size_t most_named = 5;
    std::string names;
    for (std::size_t i = 0; i < std::min(inputs.size(), most_named); ++i) {
        names += (i == 0 ? "" : ", ") + runlens::detail::input_name(inputs[i]);
    }
    if (inputs.size() > most_named) {
        names += " and " + std::to_string(inputs.size() - most_named) + " more";
    }
    return runlens::located({.file = names}, "out of memory: " + memory_limit());
}

std::string without_secrets(std::string message, std::span<char* const> arguments) {
    constexpr std::size_t shortest = 4; // A shorter one is found in ordinary words too.
    runlens::detail::argument_redactor redactor;
    for (char const* const argument : arguments) {
        for (auto const& secret : redactor.secrets_in_next(argument)) {
            auto at = secret.text.size() < shortest ? std::string::npos : message.find(secret.text);
            while (at != std::string::npos) {
                message.replace(at, secret.text.size(), runlens::redacted);
                at = message.find(secret.text, at + runlens::redacted.size());
            }
        }
    }
    return message;
}

} // namespace cli
