#pragma once

// The parts of an override. The VALUE of `KEY=VALUE` is read as one line of YAML would be, but
// without libyaml, so that overrides work in every build, and `note=a: b # c` stays text.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/key_path.hpp>
#include <runlens/format/detail/source_text.hpp>
#include <runlens/format/detail/value_forms.hpp>
#include <runlens/format/detail/yaml/yaml_scalar.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

class override_parser {
public:
    explicit override_parser(std::string_view text, std::string key = {})
        : text_{text}, rest_{trim(text)}, key_{std::move(key)} {}

    document parse() && {
        auto node = value({}, 0);
        expect(trim(rest_).empty(), "nothing more after the value");
        return node;
    }

private:
    void expect(bool found, std::string const& what) const {
        if (!found) {
            throw error{error_code::syntax,
                        "cannot read the value " + describe_value(boost::json::string(text_)) +
                            ": expected " + what,
                        {.key_path = key_}};
        }
    }

    bool take(char wanted) {
        rest_ = trim(rest_);
        bool const found = rest_.starts_with(wanted);
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    document value(std::string_view enders, std::size_t depth) {
        check_nesting(depth, {}, {});
        if (take('[')) {
            return collection(boost::json::array{}, ']', depth + 1);
        }
        if (take('{')) {
            return collection(boost::json::object{}, '}', depth + 1);
        }
        if (auto const text = quoted()) {
            return {string_value(*text)};
        }
        return plain_scalar(bare(enders));
    }

    document collection(boost::json::value empty, char closer, std::size_t depth) {
        document node{std::move(empty)};
        while (!take(closer)) {
            std::string key;
            if (node.value.is_object()) {
                auto const in_quotes = quoted();
                key = in_quotes ? *in_quotes : bare(":,}");
                expect(take(':'), "a : after the key");
            }
            put_child(node.value, node.notes, key, value(",]}", depth));
            expect(take(',') || rest_.starts_with(closer), std::string{"a , or "} + closer);
        }
        return node;
    }

    /// In double quotes, `\n` and `\t` are escapes, and a backslash protects any other character.
    std::optional<std::string> quoted() {
        if (take('"')) {
            return text_up_to('"');
        }
        if (take('\'')) {
            return text_up_to('\'');
        }
        return std::nullopt;
    }

    std::string text_up_to(char quote) {
        std::string text;
        for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
            bool const escaped = quote == '"' && rest_.starts_with('\\');
            rest_.remove_prefix(escaped ? 1 : 0);
            expect(!rest_.empty(), "a closing quote");
            char const c = rest_.front();
            if (escaped && c == 'n') {
                text += '\n';
            } else if (escaped && c == 't') {
                text += '\t';
            } else {
                text += c;
            }
        }
        rest_.remove_prefix(1);
        return text;
    }

    /// A `${...}` is passed over whole.
    std::string_view bare(std::string_view enders) {
        std::size_t size = 0;
        for (; size < rest_.size() && enders.find(rest_[size]) == std::string_view::npos; ++size) {
            if (rest_.substr(size).starts_with("${")) {
                size = std::min(rest_.find('}', size), rest_.size() - 1);
            }
        }
        auto const text = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return trim(text);
    }

    std::string_view text_;
    std::string_view rest_;
    std::string key_;
};

/// Hydra's `+`, `++` or `~` at the start of an override; else nothing.
inline std::string_view override_prefix(std::string_view text) {
    for (std::string_view const prefix : {"++", "+", "~"}) {
        if (text.starts_with(prefix)) {
            return prefix;
        }
    }
    return {};
}

struct parsed_override {
    std::string_view prefix;
    key_path path;
    std::optional<document> content; ///< Only `~KEY` goes without.
};

inline parsed_override parse_override(std::string_view text) {
    auto const prefix = override_prefix(text);
    key_path_parser parser{text.substr(prefix.size())};
    auto path = parser.parse(true);
    if (path.empty() || (parser.rest().empty() && prefix != "~")) {
        throw error{error_code::invalid_argument,
                    "expected KEY=VALUE, not '" + std::string{text} + "'"};
    }
    if (parser.rest().empty()) {
        return {prefix, std::move(path), std::nullopt};
    }
    auto content = override_parser{parser.rest().substr(1), path_text(path)}.parse();
    content.notes.file = std::make_shared<std::string const>("override");
    return {prefix, std::move(path), std::move(content)};
}

} // namespace runlens::detail
