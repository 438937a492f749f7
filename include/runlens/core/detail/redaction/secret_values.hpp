#pragma once

// Which values are secret whatever their name, and which are harmless even under a secret's name.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace runlens {

inline constexpr std::string_view redacted = "REDACTED";

namespace detail {

inline bool is_in_capitals(std::string_view text) {
    return consists_of(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
}

/// Whether a reference falls back on a text: `${oc.env:TOKEN,text}` or `${TOKEN:-text}`.
inline bool has_literal_default(std::string_view reference) {
    auto const inside = reference.substr(0, reference.rfind('}'));
    std::string_view const sign = inside.starts_with("${oc.") ? "," : ":-";
    auto const at = inside.find(sign);
    auto const fallback = at == std::string_view::npos ? "" : trim(inside.substr(at + sign.size()));
    return !fallback.starts_with('$') &&
           !is_any_of(to_lower(fallback), {"", "''", "\"\"", "null", "none"});
}

/// `${oc.env:HF_TOKEN}`, `$HF_TOKEN` and `$(cat key)` say where a secret is, not what.
inline bool is_reference(std::string_view value) {
    return (value.starts_with("${") && !has_literal_default(value)) || value.starts_with("$(") ||
           (value.size() > 1 && value[0] == '$' && !is_digit(value[1]) &&
            is_in_capitals(value.substr(1)));
}

/// What a model's settings hold under a name that ends in `token` or `pass`: `<image>`, `[CLS]`, an
/// index or a measurement.
inline bool is_model_value(std::string_view value) {
    constexpr std::size_t longest_index = 6;
    bool const is_marker = (value.starts_with('<') && value.ends_with('>')) ||
                           (value.starts_with('[') && value.ends_with(']') &&
                            is_in_capitals(value.substr(1, value.size() - 2)));
    bool const is_index = value.size() <= longest_index && parse_integer(value);
    return is_marker || is_index || (contains(value, ".") && consists_of(value, "0123456789.eE+-"));
}

/// What a model's settings hold under `tokens`: a path, or counts such as `4096`, `3e9`, `1.5B`,
/// `12/512` and `[1, 2]`.
inline bool is_about_text_amounts(std::string_view value) {
    auto const items = value.substr(std::min(value.find_first_not_of("[( "), value.size()));
    auto const first = items.substr(0, items.find_first_of("/|,;:)] "));
    auto const number = first.substr(0, first.find_last_not_of("kKMBGT") + 1);
    return (consists_of(number, "0123456789._eE+-") && std::ranges::count(number, '-') < 2) ||
           is_model_value(first) || starts_with_any_of(value, {"/", "./", "~/"});
}

/// Whether `value` must be hidden, given that `name` stands for a secret.
inline bool is_secret_value(std::string_view name, std::string_view value) {
    auto const lower = to_lower(name);
    bool const may_be_of_model = lower.ends_with("token") || lower.ends_with("tokens") ||
                                 lower == "pass" || lower == "--pass";
    bool const is_working_folder = name == "PWD" && value.starts_with('/');
    return !is_reference(value) && !is_working_folder && !consists_of(value, "*") &&
           !(lower.ends_with("tokens") && is_about_text_amounts(value)) &&
           !(may_be_of_model && is_model_value(value)) &&
           !is_any_of(to_lower(value),
                      {"", "true", "false", "none", "null", "{}", "[]", "&&", "||", "|"});
}

/// Whether `value` must be hidden, as it lies at `path`.
inline bool is_secret_at(std::string_view path, std::string_view value) {
    auto const level = secret_level_of(path);
    return !level.empty() && is_secret_value(level, value);
}

/// Whether `word` has more letters and digits in a row than a name that a person would give.
inline bool has_random_stretch(std::string_view word) {
    constexpr std::size_t shortest = 20;
    std::size_t length = 0;
    return std::any_of(word.begin(), word.end(), [&](char c) {
        length = is_letter(c) || is_digit(c) ? length + 1 : 0;
        return length == shortest;
    });
}

/// Whether `word` has the prefix and the length of some service's tokens.
inline bool looks_like_token(std::string_view word) {
    constexpr std::size_t shortest = 30;
    bool const is_json_web_token = word.starts_with("eyJ") && contains(word, ".eyJ");
    constexpr std::size_t shortest_of_gitlab = 26;
    if (word.size() >= shortest_of_gitlab && word.starts_with("glpat-")) {
        return true;
    }
    return word.size() >= shortest &&
           (is_json_web_token ||
            (starts_with_any_of(word, {"hf_", "sk-", "nvapi-", "gsk_"}) &&
             has_random_stretch(word)) ||
            starts_with_any_of(word, {"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "xoxb-",
                                      "xoxp-", "wandb_v1_", "ya29.", "AIza"}));
}

/// A key that is nothing but hexadecimal digits. So is a commit, so the context must tell.
inline bool looks_like_hex_key(std::string_view word) {
    constexpr std::size_t shortest = 32;
    return word.size() >= shortest && std::all_of(word.begin(), word.end(), is_hex_digit);
}

/// The word that precedes the secret in an `Authorization` header.
inline bool is_authorization_scheme(std::string_view word) {
    return is_any_of(word, {"Bearer", "bearer", "Basic", "Token"});
}

} // namespace detail
} // namespace runlens
