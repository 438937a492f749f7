#pragma once

// The fast path: strict JSON, scanned in place with no allocation. It accepts exactly the valid
// documents (strings are bytes, so their encoding is not checked). Whatever it refuses goes to
// json_repair.hpp and comes back here.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/readers/detail/json/byte_search.hpp>
#include <runlens/trace/readers/detail/json/json_token.hpp>
#include <runlens/trace/readers/detail/json/word_tricks.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The members of a trace event that runlens reads. They refer to the scanned text.
struct event_fields {
    json_token ph, cat, name, pid, tid, ts, dur, id;
};

struct raw_event : event_fields {
    std::string_view text; ///< From brace to brace.
    std::vector<json_member> args;
    bool is_empty = true; ///< The object was `{}`.
    /// Unless it is 0, events with the same number have the same `ph`, `cat`, `pid`, `tid` and
    /// argument keys.
    std::uint32_t shape = 0;
};

/// A value within a tree. The nodes of a tree are listed in the order of its text.
struct json_node {
    json_token key{};       ///< Absent for the root, and for an item of an array.
    json_token value{};     ///< Absent for an object or an array.
    std::size_t parent = 0; ///< Its place in the list. The root is first.
};

/// Each `scan` moves past what it names and returns true, or returns false with `position()` on the
/// first byte that does not fit. The text must be padded as byte_search.hpp says; valid text that
/// is cut short fails on its terminating zero.
class json_scanner {
public:
    json_scanner(char const* text, std::size_t nesting_limit)
        : at_{text}, levels_left_{nesting_limit} {}

    [[nodiscard]] char const* position() const { return at_; }

    [[nodiscard]] bool nested_too_deep() const { return too_deep_; }

    void skip_space() {
        // Most tokens follow nothing or one blank, and testing for that beats a vector load.
        if (*at_ > ' ') {
            return;
        }
        at_ = *at_ == ' ' && at_[1] > ' ' ? at_ + 1 : fastest::find_non_space(at_);
    }

    bool scan_value(json_token& token) {
        char const* const begin = at_;
        if (*at_ == '"') {
            return scan_string(token);
        }
        bool valid = false;
        if (is_digit(*at_) || *at_ == '-') {
            token.kind = token_kind::number;
            valid = scan_number();
        } else {
            token.kind = *at_ == '[' || *at_ == '{' ? token_kind::container : token_kind::literal;
            // Recursing on a copy keeps this object's address private, and so `at_` in a register.
            json_scanner inner = *this;
            valid = inner.scan_container_or_literal();
            *this = inner;
        }
        token.text = {begin, at_};
        return valid;
    }

    /// A key, its colon and the space up to the value.
    bool scan_key(json_token& key) {
        if (*at_ != '"' || !scan_string(key)) {
            return false;
        }
        skip_space();
        return take(':');
    }

    /// The position must be on `{`.
    bool scan_event(raw_event& event) {
        static_cast<event_fields&>(event) = {};
        event.args.clear();
        event.is_empty = true;
        event.shape = 0;
        return scan_items('}', [&] {
            event.is_empty = false;
            json_token key;
            json_token ignored;
            if (!scan_key(key)) {
                return false;
            }
            if (key.kind == token_kind::escaped_string) {
                key.text = unescaped_event_key(key.text);
            }
            if (*at_ == '{' && same_text(key.text, "args")) {
                return scan_arguments(event.args);
            }
            return scan_value(field_named(key.text, event, ignored));
        });
    }

    /// The position must be on the bracket that opens the last of `nodes`. Adds a node for each
    /// value within it.
    [[gnu::flatten]] bool scan_tree(std::vector<json_node>& nodes) {
        bool const is_object = *at_ == '{';
        return scan_items(is_object ? '}' : ']', [&, parent = nodes.size() - 1] {
            auto& node = nodes.emplace_back();
            node.parent = parent;
            if (is_object && !scan_key(node.key)) {
                return false;
            }
            return *at_ == '{' || *at_ == '[' ? scan_tree(nodes) : scan_value(node.value);
        });
    }

private:
    bool take(char wanted) {
        if (*at_ != wanted) {
            return false;
        }
        ++at_;
        skip_space();
        return true;
    }

    /// The position must be on the opening bracket.
    template <class ScanItem>
    bool scan_items(char closer, ScanItem scan_item) {
        if (levels_left_ == 0) {
            too_deep_ = true;
            return false;
        }
        --levels_left_;
        take(*at_);
        if (*at_ != closer) {
            do {
                if (!scan_item()) {
                    return false;
                }
                skip_space();
            } while (take(','));
        }
        ++levels_left_;
        bool const closed = *at_ == closer;
        at_ += closed ? 1 : 0;
        return closed;
    }

    bool scan_arguments(std::vector<json_member>& arguments) {
        return scan_items('}', [&] {
            auto& member = arguments.emplace_back();
            return scan_key(member.key) && scan_value(member.value);
        });
    }

    bool scan_string(json_token& token) {
        char const* const begin = at_ + 1;
        token.kind = token_kind::string;
        at_ = fastest::find_string_interruption(begin);
        while (*at_ != '"') {
            token.kind = token_kind::escaped_string;
            if (*at_ != '\\' || !scan_escape()) {
                return false;
            }
            at_ = fastest::find_string_interruption(at_);
        }
        token.text = {begin, at_++};
        return true;
    }

    bool scan_escape() {
        constexpr std::size_t longest = 6;
        auto const size = escape_length({at_, longest});
        if (size == 0 && *++at_ == 'u') {
            while (is_hex_digit(*++at_)) {
            }
        }
        at_ += size;
        return size > 0;
    }

    bool scan_digits() {
        char const* const begin = at_;
        at_ = fastest::find_non_digit(at_);
        return at_ != begin;
    }

    bool scan_number() {
        at_ += *at_ == '-' ? 1 : 0;
        if (*at_ == '0') {
            ++at_;
        } else if (!scan_digits()) {
            return false;
        }
        if (*at_ == '.') {
            ++at_;
            if (!scan_digits()) {
                return false;
            }
        }
        if (*at_ != 'e' && *at_ != 'E') {
            return true;
        }
        ++at_;
        at_ += *at_ == '+' || *at_ == '-' ? 1 : 0;
        return scan_digits();
    }

    [[gnu::noinline, gnu::flatten]] bool scan_container_or_literal() {
        json_token ignored;
        if (*at_ == '[') {
            return scan_items(']', [&] { return scan_value(ignored); });
        }
        if (*at_ == '{') {
            return scan_items('}', [&] { return scan_key(ignored) && scan_value(ignored); });
        }
        std::string_view rest = "null";
        if (*at_ == 't') {
            rest = "true";
        } else if (*at_ == 'f') {
            rest = "false";
        }
        for (; rest.starts_with(*at_); ++at_) {
            rest.remove_prefix(1);
        }
        return rest.empty();
    }

    /// Which of the keys that are read a key with escapes spells; empty if none.
    [[gnu::noinline]] static std::string_view unescaped_event_key(std::string_view escaped) {
        std::string key;
        unescape(escaped, key);
        for (std::string_view const known :
             {"ph", "cat", "name", "pid", "tid", "ts", "dur", "id", "args"}) {
            if (key == known) {
                return known;
            }
        }
        return {};
    }

    static json_token& field_named(std::string_view key, event_fields& event,
                                   json_token& otherwise) {
        if (key.size() == 2) {
            if (same_text(key, "ph")) {
                return event.ph;
            }
            if (same_text(key, "ts")) {
                return event.ts;
            }
            return same_text(key, "id") ? event.id : otherwise;
        }
        if (same_text(key, "name")) {
            return event.name;
        }
        if (same_text(key, "cat")) {
            return event.cat;
        }
        if (same_text(key, "pid")) {
            return event.pid;
        }
        if (same_text(key, "tid")) {
            return event.tid;
        }
        return same_text(key, "dur") ? event.dur : otherwise;
    }

    char const* at_;
    std::size_t levels_left_;
    bool too_deep_ = false;
};

} // namespace runlens::detail
