#pragma once

// The commands that take a password by its position: `mc alias set NAME URL USER PASSWORD`, and
// `htpasswd -b FILE USER PASSWORD`, where `-n` drops the file.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/value_extent.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

class password_position {
public:
    /// Moves past the next word of a command, and tells whether it is the password.
    bool read(std::string_view word) {
        bool const follows_alias = std::exchange(follows_alias_, word == "alias");
        if ((word == "htpasswd" && !is_htpasswd_) || word.ends_with("bin/htpasswd")) {
            *this = {};
            is_htpasswd_ = true;
        } else if (follows_alias && word == "set") {
            *this = {};
            before_password_ = 3;
        } else if (is_any_of(word, {"&&", "||", ";", "|"})) {
            *this = {};
        } else if (word.starts_with('-')) {
            read_flag(word);
        } else if (!std::exchange(awaits_value_, false)) {
            return before_password_ == operands_++;
        }
        return false;
    }

private:
    void read_flag(std::string_view flag) {
        if (!is_htpasswd_) {
            awaits_value_ = is_any_of(flag, {"--api", "--path"});
            return;
        }
        awaits_value_ = flag.ends_with('C') || flag.ends_with('r');
        has_password_ = has_password_ || contains(flag, "b");
        has_file_ = has_file_ && !contains(flag, "n");
        if (has_password_) {
            before_password_ = has_file_ ? 2 : 1;
        }
    }

    bool follows_alias_ = false;
    bool is_htpasswd_ = false;
    bool has_password_ = false;
    bool has_file_ = true;
    bool awaits_value_ = false;
    std::size_t operands_ = 0;
    std::optional<std::size_t> before_password_;
};

/// The password of the command with which `text` begins, if it has one.
inline std::string_view positional_password(std::string_view text) {
    constexpr int most_words = 16;
    constexpr std::size_t longest_command = 1000;
    text = text.substr(0, longest_command);
    text = text.substr(0, text.find('\n'));
    password_position position;
    for (int i = 0; i < most_words && !text.empty(); ++i) {
        auto const value = leading_value(text, value_end::at_space);
        // An operator such as `&&` is no value, but it ends the command.
        auto const word = value.empty() ? text.substr(0, text.find(' ')) : value;
        if (position.read(word)) {
            return value;
        }
        auto const next = text.find_first_not_of(" \t", text.find_first_of(" \t", value.size()));
        text.remove_prefix(std::min(next, text.size()));
    }
    return {};
}

} // namespace runlens::detail
