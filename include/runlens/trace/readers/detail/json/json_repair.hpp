#pragma once

// The slow path: rewrites one damaged value as valid JSON. Kineto assembles its output from format
// strings, so anything that a name or an argument holds can end up in the file unescaped.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/trace/readers/detail/json/damaged_text.hpp>
#include <runlens/trace/readers/detail/json/json_scanner.hpp>
#include <runlens/trace/readers/detail/json/json_token.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

/// The kinds of damage that were mended.
struct repairs {
    bool bare_quote = false;
    bool control_character = false;
    bool bad_escape = false;
    bool bad_value = false;
    bool punctuation = false;
};

enum class repair_outcome { repaired, ran_out, hopeless, too_deep };

struct repaired_value {
    repair_outcome outcome = repair_outcome::repaired;
    std::string json{}; ///< Valid if repaired, and followed by the padding that the scanner needs.
    std::size_t consumed = 0;
    repairs made{};
    bool looked_past_end = false; ///< More text could change the result.
};

class json_repairer {
public:
    json_repairer(std::string_view text, std::size_t nesting_limit)
        : text_{text}, levels_left_{nesting_limit} {}

    /// Repairs the value at the front of the text.
    repaired_value repair(string_place place) && {
        copy_value(place);
        result_.json.append(scanner_padding, '\0');
        result_.consumed = at_;
        result_.looked_past_end = text_.looked_past_end();
        return std::move(result_);
    }

private:
    bool fail(repair_outcome outcome) {
        result_.outcome = outcome;
        return false;
    }

    char next_token() {
        at_ = text_.skip_space(at_);
        return text_[at_];
    }

    bool copy_value(string_place place) {
        char const first = next_token();
        if (first == '"') {
            return copy_string(place);
        }
        return first == '{' || first == '[' ? copy_container(first == '{') : copy_bare_token();
    }

    bool copy_container(bool is_object) {
        if (levels_left_ == 0) {
            return fail(repair_outcome::too_deep);
        }
        if (at_ > 0 && is_object && text_.key_at(text_.skip_space(at_ + 1)) == "ph") {
            return fail(repair_outcome::hopeless); // The record was cut, and this is the next.
        }
        --levels_left_;
        result_.json += text_[at_++];
        for (bool is_first = true;; is_first = false) {
            std::size_t const commas = skip_commas();
            if (text_.ends_at(at_)) {
                return fail(repair_outcome::ran_out);
            }
            if (text_[at_] == '}' || text_[at_] == ']' || (is_object && text_[at_] == '{')) {
                return close_container(is_object, commas);
            }
            result_.made.punctuation |= commas != (is_first ? 0 : 1);
            if (is_object && text_[at_] != '"') {
                skip_stray_text();
                continue;
            }
            separate_item();
            if (!(is_object ? copy_member() : copy_value(string_place::array_item))) {
                return false;
            }
        }
    }

    /// A bracket of the wrong kind is left for the container that it belongs to. An object that
    /// runs into another lacks its brace: after a comma its values are whole, but otherwise the
    /// last one may have been cut.
    bool close_container(bool is_object, std::size_t commas) {
        char const closer = is_object ? '}' : ']';
        if (text_[at_] == '{' && commas == 0 && !std::exchange(closing_early_, false)) {
            return fail(repair_outcome::hopeless);
        }
        closing_early_ = text_[at_] == '{';
        result_.made.punctuation |= commas > 0 || text_[at_] != closer;
        at_ += text_[at_] == closer ? 1U : 0U;
        result_.json += closer;
        ++levels_left_;
        return true;
    }

    std::size_t skip_commas() {
        std::size_t commas = 0;
        for (; next_token() == ','; ++at_) {
            ++commas;
        }
        return commas;
    }

    void separate_item() {
        if (result_.json.back() != '{' && result_.json.back() != '[') {
            result_.json += ',';
        }
    }

    /// Text where a key should be: the rest of a bare token that held a comma.
    void skip_stray_text() {
        result_.made.bad_value = result_.made.punctuation = true;
        while (!text_.ends_at(at_) && !contains("{}", text_.between(at_, at_ + 1)) &&
               !text_.key_at(at_)) {
            ++at_;
        }
    }

    bool copy_member() {
        if (!copy_string(string_place::key)) {
            return false;
        }
        at_ = text_.skip_space(at_) + 1;
        result_.json += ':';
        if (text_.key_at(text_.skip_space(at_)).has_value()) { // Neither a value nor its comma.
            result_.made.bad_value = true;
            result_.json += "null";
            return true;
        }
        return copy_value(string_place::member_value);
    }

    bool copy_string(string_place place) {
        auto const close = text_.find_string_end(at_, place);
        if (!close) {
            return fail(text_.looked_past_end() ? repair_outcome::ran_out
                                                : repair_outcome::hopeless);
        }
        write_string(text_.between(at_ + 1, *close));
        at_ = *close + 1;
        return true;
    }

    /// One bad escape shows that the writer escaped nothing, so that in `C:\logs\new` every
    /// backslash is literal.
    void write_string(std::string_view content) {
        bool literal_backslashes = false;
        for (auto at = content.find('\\'); at != std::string_view::npos && !literal_backslashes;
             at = content.find('\\', at + 2)) {
            literal_backslashes = escape_length(content.substr(at)) == 0;
        }
        result_.made.bad_escape |= literal_backslashes;

        auto& out = result_.json;
        out += '"';
        for (std::size_t at = 0; at < content.size(); ++at) {
            char const c = content[at];
            if (c == '\\') {
                out += c;
                out += literal_backslashes ? c : content[++at];
            } else if (c == '"') {
                result_.made.bare_quote = true;
                out += "\\\"";
            } else if (interrupts_string(c)) {
                result_.made.control_character = true;
                append_escape(out, static_cast<char32_t>(c));
            } else {
                out += c;
            }
        }
        out += '"';
    }

    /// A number or a literal stays; nothing at all becomes null; anything else becomes a string.
    bool copy_bare_token() {
        auto const begin = at_;
        while (!text_.ends_at(at_) && !contains(",{}]\n", text_.between(at_, at_ + 1)) &&
               !text_.key_at(at_)) {
            ++at_;
        }
        if (text_.ends_at(at_)) {
            return fail(repair_outcome::ran_out);
        }
        auto const token = trim(text_.between(begin, at_));
        if (is_scalar(token)) {
            result_.json += token;
            return true;
        }
        result_.made.bad_value = true;
        if (token.empty()) {
            result_.json += "null";
        } else {
            write_string(token);
        }
        return true;
    }

    static bool is_scalar(std::string_view token) {
        auto const padded = std::string{token}.append(scanner_padding, '\0');
        json_scanner scanner{padded.data(), 0};
        json_token ignored;
        return scanner.scan_value(ignored) && scanner.position() == &padded[token.size()];
    }

    damaged_text text_;
    std::size_t levels_left_;
    std::size_t at_ = 0;
    bool closing_early_ = false;
    repaired_value result_;
};

} // namespace runlens::detail
