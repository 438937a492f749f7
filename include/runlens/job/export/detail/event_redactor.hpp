#pragma once

// Redacts the text of events as they are copied into an export.

#include <runlens/format/detail/logged_text.hpp>
#include <runlens/format/json.hpp>

#include <boost/unordered/unordered_flat_set.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

/// An event that holds a secret is redacted as a tree, so that it stays JSON.
inline std::string redact_event(std::string_view event) {
    auto const secrets = find_secrets(event, text_kind::label);
    bool const may_hold_one = !secrets.empty() || contains(event, "\\"); // An escape may hide it.
    auto const tree = may_hold_one ? json_document_in(event) : std::nullopt;
    if (!tree) {
        return redact_secrets(event, secrets);
    }
    auto shown = *tree;
    redact_value(shown, {.kind = text_kind::label});
    return shown == *tree ? std::string{event}
                          : to_json(shown, {.indent = 0, .non_finite_as_null = true});
}

/// Most events differ from an earlier one only in their numbers, so each form is searched once.
class event_redactor {
public:
    void operator()(std::string& event) {
        constexpr std::size_t most_remembered_bytes = std::size_t{16} << 20U;
        take_form_of(event);
        if (clean_forms_.contains(form_)) {
            return;
        }
        if (auto shown = redact_event(event); shown != event) {
            event = std::move(shown);
        } else if (remembered_bytes_ < most_remembered_bytes) {
            remembered_bytes_ += form_.size();
            clean_forms_.insert(form_);
        }
    }

private:
    /// Each digit outside a string becomes the same one.
    void take_form_of(std::string const& event) {
        form_ = event;
        unsigned is_in_string = 0;
        unsigned is_escaped = 0;
        for (char& c : form_) { // With no branch, which would be mispredicted at every token.
            is_in_string ^= (c == '"' ? 1U : 0U) & ~is_escaped;
            is_escaped = (c == '\\' ? 1U : 0U) & ~is_escaped;
            unsigned const byte = static_cast<unsigned char>(c);
            unsigned const is_number = (byte - '0' < 10 ? 1U : 0U) & ~is_in_string;
            c = static_cast<char>(byte - is_number * (byte - '0'));
        }
    }

    std::string form_;
    boost::unordered_flat_set<std::string> clean_forms_;
    std::size_t remembered_bytes_ = 0;
};

} // namespace runlens::detail
