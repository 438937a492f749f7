#pragma once

#include <runlens/core/error.hpp>
#include <runlens/job/detail/packed_values.hpp>
#include <runlens/job/process_team.hpp>

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

struct remote_failure {
    error_code code = error_code::io;
    std::string file{};
    std::string message{};
};

template <class T>
struct team_message {
    std::optional<T> value{};
    std::optional<remote_failure> failure{};
};

template <class T, class Make>
team_message<T> message_of(Make make) {
    try {
        return {.value = make()};
    } catch (error const& failure) {
        return {.failure = remote_failure{failure.code(), failure.where().file, failure.what()}};
    } catch (std::exception const& failure) {
        return {.failure = remote_failure{.message = failure.what()}};
    }
}

/// Gives process 0 what `make` returned in each process, and the others nothing. A process that
/// fails still takes part, so none waits for ever; process 0 then throws the failure, and of
/// several that of the first file.
template <class T, class Make>
std::optional<std::vector<T>> gather_values(process_team& team, Make make) {
    std::string own;
    pack(message_of<T>(make), own);
    auto texts = team.gather(own);
    std::string{}.swap(own);
    if (team.index() != 0) {
        return std::nullopt;
    }
    std::vector<T> values;
    std::optional<remote_failure> first;
    for (auto& text : texts) {
        std::string_view bytes = text;
        auto message = unpacked<team_message<T>>(bytes);
        std::string{}.swap(text);
        if (message.value) {
            values.push_back(std::move(*message.value));
        } else if (!first || message.failure.value().file < first->file) {
            first = message.failure;
        }
    }
    if (first) {
        throw error{first->code, first->message};
    }
    return values;
}

} // namespace runlens::detail
