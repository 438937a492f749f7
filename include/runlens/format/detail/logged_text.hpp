#pragma once

// Replaces the secrets in the text that a run logged under a name.

#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/detail/redaction/secret_values.hpp>
#include <runlens/core/detail/redaction/trees.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/json/json_value_parser.hpp>
#include <runlens/format/json.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

inline std::optional<boost::json::value> json_document_in(std::string_view text) {
    if (!starts_with_any_of(trim(text), {"{", "["})) {
        return std::nullopt;
    }
    boost::system::error_code failure;
    auto tree = json_value_parser{limits{}}.parse(text, failure);
    return failure ? std::nullopt : std::optional{std::move(tree)};
}

/// A text that is a JSON document is redacted as a tree, and keeps its spelling where redacting it
/// as text comes to the same. Redacting the result again changes nothing.
inline std::string redact_logged_text(std::string_view name, std::string text) {
    if (is_secret_at(name, text)) {
        return std::string{redacted};
    }
    auto tree = json_document_in(text);
    text = redact_text(text);
    if (!tree) {
        return text;
    }
    redact_value(*tree);
    json_options const compact{.indent = 0, .non_finite_as_null = true};
    auto const from_tree = to_json(*tree, compact);
    auto const from_text = json_document_in(text);
    return from_text && to_json(*from_text, compact) == from_tree ? text : from_tree;
}

} // namespace runlens::detail
