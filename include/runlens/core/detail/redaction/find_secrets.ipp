#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/find_secrets.hpp>
#include <runlens/core/detail/redaction/flag_reader.hpp>
#include <runlens/core/detail/redaction/logins.hpp>
#include <runlens/core/detail/redaction/password_position.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>
#include <runlens/core/detail/redaction/secret_values.hpp>
#include <runlens/core/detail/redaction/value_extent.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Time is linear, because a value whose end has been sought is then passed over.
class secret_finder {
public:
    secret_finder(std::string_view text, text_kind kind, std::vector<found_secret>& found)
        : text_{text}, rest_{text}, kind_{kind}, found_{&found} {}

    void run() && {
        bool follows_word = false; // A mark there is an apostrophe, and opens no quotation.
        while (!rest_.empty()) {
            auto const word = leading_name(rest_);
            bool const may_quote = !follows_word && starts_with_mark(rest_);
            auto const quoted = may_quote ? leading_quotation(rest_) : quotation{};
            if (!password_ahead_.empty() && rest_.data() == password_ahead_.data()) {
                hide(std::exchange(password_ahead_, {}));
            } else if (!word.empty()) {
                read_word(word);
            } else if (quoted.size != 0) {
                read_quotation(quoted);
            } else if (rest_.starts_with('|') && starts_line(rest_)) {
                read_table_row();
            } else {
                rest_.remove_prefix(starts_with_mark(rest_) ? first_unit(rest_).size : 1);
            }
            follows_word = !word.empty();
        }
    }

private:
    static constexpr std::string_view blanks = " \t";
    static constexpr std::string_view white_space = " \t\r\n";

    [[nodiscard]] std::string_view before(std::string_view part) const {
        return text_.substr(0, static_cast<std::size_t>(part.data() - text_.data()));
    }

    /// The last character before `part` that is not blank, or a line break if there is none.
    [[nodiscard]] char sign_before(std::string_view part) const {
        auto const at = before(part).find_last_not_of(" \t");
        return at == std::string_view::npos ? '\n' : text_[at];
    }

    [[nodiscard]] bool starts_line(std::string_view part) const {
        return sign_before(part) == '\n';
    }

    void pass(std::string_view part) { rest_ = text_.substr(before(part).size() + part.size()); }

    void hide(std::string_view secret) {
        if (!secret.empty()) {
            hide_value({}, secret, {});
        }
    }

    void hide_value(std::string_view name, std::string_view value, std::string_view quote) {
        if (is_secret_value(name, without_quotes(value))) {
            found_->push_back({value, quote});
        }
        pass(value);
    }

    void read_word(std::string_view word) {
        constexpr std::size_t longest_key_label = 40;
        if (word == "alias" || word == "htpasswd") {
            auto const password = positional_password(text_.substr(before(word).size()));
            password_ahead_ = password.empty() ? password_ahead_ : password;
        }
        pass(word);
        if (rest_.starts_with("://")) {
            pass(rest_.substr(0, 3));
            read_url(word, leading_address(rest_));
        } else if (looks_like_token(word)) {
            hide(word);
        } else if (auto const leaf = word.substr(word.rfind('.') + 1); looks_like_token(leaf)) {
            hide(leaf);
        } else if (word == "-----BEGIN" &&
                   contains(rest_.substr(0, longest_key_label), "PRIVATE KEY")) {
            hide(text_.substr(before(word).size()));
        } else if (auto const secret = flags_.secret_in(word); !secret.empty()) {
            flags_.read(word);
            hide(leading_value(text_.substr(before(secret).size()), value_end::at_space));
        } else if (auto const piped = piped_password(word); !piped.empty()) {
            hide(piped);
        } else if (is_secret_section(word)) {
            hide(trim(rest_.substr(1, rest_.find("\n[") - 1)));
        } else if (!is_in_signature() && !is_variable(word)) {
            read_what_follows(word, {});
        }
    }

    /// Most words of a kernel's name end thus, and no value can follow them.
    [[nodiscard]] bool is_in_signature() const {
        char const next = rest_.empty() ? ' ' : rest_.front();
        return next == '<' || next == '>' || next == ',' || next == '(' || next == ')' ||
               next == '*' || rest_.starts_with("::");
    }

    /// `$TOKEN` and `${TOKEN}` of a shell, or `%token` of a compiler.
    [[nodiscard]] bool is_variable(std::string_view word) const {
        return before(word).ends_with('$') || before(word).ends_with("${") ||
               (before(word).ends_with('%') && is_letter(word.front()));
    }

    /// The `X` of `echo X | docker login --password-stdin`.
    [[nodiscard]] std::string_view piped_password(std::string_view word) const {
        constexpr std::size_t longest_command = 1000;
        if (word != "echo") {
            return {};
        }
        auto command = rest_.substr(0, longest_command);
        command = command.substr(0, command.find_first_of("\n;&"));
        auto const pipe = command.find('|');
        bool const is_for_login =
            pipe != std::string_view::npos &&
            contains_any_of(command.substr(pipe), {"--password-stdin", "--with-token"});
        return is_for_login ? trim(command.substr(0, pipe)) : std::string_view{};
    }

    /// `[credentials]`, on a line of its own in TOML or INI.
    [[nodiscard]] bool is_secret_section(std::string_view word) const {
        return starts_with_any_of(rest_, {"]\n", "]\r"}) && before(word).ends_with('[') &&
               starts_line(text_.substr(before(word).size() - 1)) && !secret_level_of(word).empty();
    }

    void read_quotation(quotation const& quoted) {
        rest_.remove_prefix(quoted.size);
        auto const kind = kind_ == text_kind::message ? text_kind::label : kind_;
        secret_finder{quoted.inside, kind, *found_}.run();
        read_what_follows(quoted.inside, quoted.quote);
    }

    /// The query is left to be read as settings.
    void read_url(std::string_view scheme, std::string_view address) {
        auto const login = login_of_url(address);
        auto const user = login.substr(0, login.find(':'));
        if (is_token_user(scheme, login)) {
            hide(user);
        }
        hide(login.substr(std::min(user.size() + 1, login.size())));
        pass(login);
        hide(login.empty() ? secret_of_webhook(address) : std::string_view{});
    }

    /// A row of a Markdown table of settings: `| name | value |`.
    void read_table_row() {
        rest_.remove_prefix(1);
        auto const row = rest_.substr(0, rest_.find_first_of("\r\n"));
        auto const bar = row.find('|');
        auto const name = trim(row.substr(0, bar));
        if (bar != std::string_view::npos && is_secret_name(name)) {
            auto const cells = trim(row.substr(bar + 1));
            hide_value(name, trim(cells.substr(0, cells.size() - (cells.ends_with('|') ? 1 : 0))),
                       {});
        }
    }

    /// `quote` is the mark that `name` stands in, if any.
    void read_what_follows(std::string_view name, std::string_view quote) {
        if (kind_ == text_kind::message) {
            flags_ = flag_reader{false};
        }
        auto const kind = flags_.read(name);
        rest_ = after_index(rest_);
        auto const next = after_any(rest_, quote.empty() ? blanks : white_space);
        if (starts_with_any_of(next, {"==", "::"})) {
            return;
        }
        if (starts_with_any_of(next, {"=", ":"})) {
            read_setting(name, quote, next);
        } else if (kind != value_kind::ordinary) {
            read_flag_value(name, quote, kind);
        }
    }

    /// The next word of a command, or the next item of a list of arguments.
    void read_flag_value(std::string_view flag, std::string_view quote, value_kind kind) {
        auto const gap = flag.starts_with('-') ? white_space : blanks;
        auto start = after_any(rest_, quote.empty() ? gap : ", \t\r\n");
        if (starts_with_any_of(start, {"\\\n", "- "})) { // A continued line, or an item of YAML.
            start = after_any(start.substr(2), white_space);
        }
        if (start.empty() || start.size() == rest_.size()) {
            return;
        }
        auto const quoted = leading_quotation(start);
        auto const content = quoted.size == 0 ? start : quoted.inside;
        auto const end = quote.empty() ? value_end::at_space : value_end::at_space_or_item_end;
        bool const is_key = quoted.size != 0 && start.substr(quoted.size).starts_with(':');
        if (kind == value_kind::login) {
            read_login(start);
        } else if (!content.starts_with("--") && !is_key) {
            hide_value(secret_level_of(flag), leading_value(start, end), quote);
            flags_.pass_value();
            read_further_values(flag);
        }
    }

    void read_further_values(std::string_view flag) {
        while (takes_several_values(flag) && rest_.starts_with(' ')) {
            auto const start = after_any(rest_, blanks);
            auto const word = start.substr(0, start.find_first_of(white_space));
            if (leading_name(word).empty() || word.starts_with('-') || contains(word, "=")) {
                return;
            }
            hide_value(secret_level_of(flag), word, {});
        }
    }

    void read_login(std::string_view start) {
        auto const quoted = leading_quotation(start);
        auto const password = password_of_login(quoted.size == 0 ? start : quoted.inside);
        if (quoted.size == 0) {
            hide(leading_value(password, value_end::at_space_or_item_end));
        } else if (!password.empty()) {
            hide(password);
            pass(start.substr(0, quoted.size));
        }
    }

    /// `assignment` starts with the `=` or `:` that follows `name`.
    void read_setting(std::string_view name, std::string_view quote, std::string_view assignment) {
        bool const is_equals = assignment.starts_with('=');
        bool const is_tight = assignment.size() == rest_.size();
        auto const after_sign = assignment.substr(1);
        auto start = after_any(after_sign, quote.empty() ? blanks : white_space);
        bool const is_spaced = start.size() != after_sign.size();
        if (start.empty() || (is_equals && is_tight && is_spaced)) { // As in `HF_TOKEN= train`.
            return;
        }
        bool const may_be_address = !is_equals && is_tight && !is_spaced && quote.empty();
        bool const is_in_query = before(name).ends_with('?') || before(name).ends_with('&');
        bool const is_in_path = may_be_address && before(name).ends_with('/');
        // In `secrets.yaml:3`, the dot is a file's.
        auto const level = is_equals || !quote.empty() || is_secret_name(name)
                               ? secret_level_of(name)
                               : std::string_view{};
        if ((!level.empty() && !is_in_path && (is_equals || is_setting(name, start))) ||
            (is_in_query && is_secret_parameter(name)) ||
            (name == "key" && before(name).ends_with("login("))) {
            auto const scheme = leading_name(start);
            if (is_authorization_scheme(scheme) && start.substr(scheme.size()).starts_with(' ')) {
                start = after_any(start.substr(scheme.size()), blanks);
            }
            hide_value(level, value_of_setting(name, is_equals, start), quote);
        } else if (is_equals && is_login_name(name)) {
            read_login(start);
        } else if (may_be_address && name.starts_with("-u")) { // curl's `-ume:password`.
            hide(leading_value(start, value_end::at_space));
        } else if (may_be_address) {
            hide(password_before_host(name, start));
        }
    }

    /// Whether a colon gives `name` the value at `start`, and is no punctuation.
    [[nodiscard]] bool is_setting(std::string_view name, std::string_view start) const {
        constexpr std::size_t shortest_token = 16;
        if (kind_ == text_kind::settings || starts_with_mark(start)) {
            return true;
        }
        bool const is_long_token =
            to_lower(name).ends_with("token") && leading_name(start).size() >= shortest_token;
        return kind_ == text_kind::label && (!is_everyday_name(name) || is_long_token);
    }

    /// Most values end at a space, but three places let one hold spaces without quotes.
    [[nodiscard]] std::string_view value_of_setting(std::string_view name, bool is_equals,
                                                    std::string_view start) const {
        auto const value = leading_value(
            start, name.starts_with('-') ? value_end::at_space : value_end::at_space_or_item_end);
        bool const is_first = is_any_of(before(name), {"", "+", "++"}); // Those are Hydra's.
        bool const is_in_connection_string =
            is_equals && is_any_of(to_lower(name), {"password", "pwd"}) &&
            (sign_before(name) == ';' || (is_first && contains(start, ";")));
        if (value == redacted || value.starts_with(std::string{redacted} + ';')) {
            return value.substr(0,
                                redacted.size()); // The value was redacted before, and ends there.
        }
        if (is_in_connection_string) {
            return longer_of(value, leading_connection_value(start));
        }
        if (!is_equals && starts_line(name)) { // YAML, or a header.
            auto const indent = before(name).size() - (before(name).rfind('\n') + 1);
            return longer_of(value, trim(leading_block(start, indent)));
        }
        bool const is_whole_argument =
            is_equals && is_first &&
            !contains_any_of(start.substr(value.size()), {"=", " -", ".py", ".sh", "\n"});
        return is_whole_argument && is_secret_value(name, without_quotes(value)) ? start : value;
    }

    static std::string_view longer_of(std::string_view one, std::string_view other) {
        return one.size() < other.size() ? other : one;
    }

    std::string_view text_;
    std::string_view rest_;
    text_kind kind_;
    std::vector<found_secret>* found_;
    std::string_view password_ahead_; ///< The words before it may have secrets of their own.
    flag_reader flags_{kind_ == text_kind::settings};
};

RUNLENS_INLINE std::vector<found_secret> find_secrets(std::string_view text, text_kind kind) {
    std::vector<found_secret> found;
    secret_finder{text, kind, found}.run();
    return found;
}

} // namespace runlens::detail
