#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {
namespace detail {

RUNLENS_INLINE std::vector<std::string> words_of_name(std::string_view name) {
    std::vector<std::string> words;
    char previous = ' ';
    for (char const c : name) {
        bool const is_hump = c != to_lower(c) && previous == to_lower(previous);
        if (is_letter(c) && (!is_letter(previous) || is_hump)) {
            words.emplace_back();
        }
        if (is_letter(c)) {
            words.back() += to_lower(c);
        }
        previous = c;
    }
    return words;
}

/// Whether `word` before `token` means a language model's token, as in `eos_token`.
inline bool is_about_text_tokens(std::string_view word) {
    return is_any_of(word, {"eos",     "bos",         "sos",         "eod",   "eot",       "pad",
                            "padding", "unk",         "unknown",     "sep",   "cls",       "class",
                            "mask",    "stop",        "start",       "end",   "special",   "per",
                            "first",   "last",        "next",        "image", "video",     "audio",
                            "vision",  "placeholder", "initializer", "blank", "delimiter", "prefix",
                            "suffix",  "max",         "min",         "num"});
}

/// Whether `word` before `key` makes it a secret, unlike `text_key` or `sort_key`.
inline bool is_about_secret_keys(std::string_view word) {
    return is_any_of(word, {"api",          "access",  "secret",     "private", "auth",
                            "account",      "license", "encryption", "signing", "master",
                            "subscription", "app",     "wandb",      "comet",   "openai",
                            "anthropic",    "hf",      "aws",        "ngc",     "azure"});
}

/// Whether `word` before `pass` or `pw` makes it a password, unlike `forward_pass` or `cls_pw`.
inline bool is_about_accounts(std::string_view word) {
    return is_any_of(word, {"db",       "database", "sql",  "mysql", "pg",   "postgres", "redis",
                            "mongo",    "smtp",     "mail", "ftp",   "ssh",  "http",     "proxy",
                            "registry", "docker",   "user", "admin", "root", "login",    "auth"});
}

/// Whether `word` before `tokens` makes them secrets, unlike `max_tokens` or `special_tokens`.
inline bool is_about_services(std::string_view word) {
    return is_about_secret_keys(word) || is_about_accounts(word) ||
           is_any_of(word, {"hub", "huggingface", "github", "gh", "gitlab", "git", "slack", "bot",
                            "service", "oauth", "bearer", "refresh", "session", "security"});
}

/// Whether `word` only tells one secret from its like, as in `HF_TOKEN_WRITE` or `password_prod`.
inline bool is_qualifier(std::string_view word) {
    return is_any_of(word, {"read", "write", "readonly", "ro", "rw", "prod", "production",
                            "staging", "dev", "test", "backup", "old", "new", "primary",
                            "secondary", "personal", "value", "string"});
}

inline std::vector<std::string> without_qualifiers(std::vector<std::string> words) {
    // After one word alone they say something else, as in `token_value` and `pass_test`.
    while (words.size() > 1 && is_qualifier(words.back()) &&
           (words.size() > 2 || words.front() == "password")) {
        words.pop_back();
    }
    return words;
}

} // namespace detail

RUNLENS_INLINE bool is_secret_name(std::string_view name) {
    using detail::is_any_of;
    auto const leaf = name.substr(name.rfind('.') + 1);
    auto const words = detail::without_qualifiers(detail::words_of_name(leaf));
    if (words.empty() || (leaf.starts_with('-') && words.front() == "no")) {
        return false;
    }
    auto const& last = words.back();
    auto const before = words.size() > 1 ? words[words.size() - 2] : "";
    if (last == "token") {
        return !detail::is_about_text_tokens(before);
    }
    if (last == "tokens") {
        return before.empty() || detail::is_about_services(before);
    }
    if (last == "key" || last == "keys") {
        // The owner may stand before a dot, as in `wandb.key`.
        auto path = detail::without_qualifiers(detail::words_of_name(name));
        std::erase(path, "storage"); // `storage_key` names an object, but Azure's is a secret.
        return path.size() > 1 && detail::is_about_secret_keys(path[path.size() - 2]);
    }
    if (last == "pass" || last == "pw") {
        bool const is_count = detail::is_digit(leaf.back()); // As in `pass@1`.
        return !is_count && (before.empty() || detail::is_about_accounts(before));
    }
    if (last == "pat") { // A personal access token, unless it is a pattern or a patience.
        return is_any_of(before, {"github", "gh", "gitlab", "git"});
    }
    if (last == "signature") {
        return before == "access";
    }
    return last.ends_with("password") || last.ends_with("passwd") || last.ends_with("apikey") ||
           last.ends_with("secret") ||
           is_any_of(last, {"passwords",  "pwd",         "passphrase", "sshpass",   "secrets",
                            "credential", "credentials", "creds",      "auth",      "authorization",
                            "bearer",     "jwt",         "cookie",     "authtoken", "accesstoken",
                            "apitoken",   "hftoken",     "secretkey",  "accesskey", "accountkey",
                            "privatekey", "apikeys",     "auths",      "cookies",   "passphrases",
                            "requirepass"});
}

namespace detail {

RUNLENS_INLINE bool is_everyday_name(std::string_view name) {
    auto const words = words_of_name(name);
    return !words.empty() && is_any_of(words.back(), {"token", "tokens", "pass", "auth"}) &&
           (words.size() == 1 || !is_about_services(words[words.size() - 2]));
}

RUNLENS_INLINE std::string_view secret_level_of(std::string_view path) {
    std::string_view innermost;
    std::size_t owner = 0; // A level is read with the one before it, as in `wandb/key`.
    for (std::size_t level = 0; level < path.size();) {
        auto const end = std::min(path.find_first_of("/.[", level), path.size());
        if (end > level && !is_digit(path[level]) &&
            is_secret_name(path.substr(owner, end - owner))) {
            innermost = path.substr(level, end - level);
        }
        owner = level;
        level = end + 1;
    }
    return innermost;
}

RUNLENS_INLINE bool is_secret_parameter(std::string_view name) {
    auto const lower = to_lower(name);
    return lower.ends_with("signature") || is_any_of(lower, {"sig", "key"});
}

RUNLENS_INLINE bool is_login_name(std::string_view name) {
    auto const words = words_of_name(name);
    return is_any_of(name, {"-u", "-U"}) ||
           (!words.empty() && is_any_of(words.back(), {"user", "username", "userpass", "login"}));
}

} // namespace detail
} // namespace runlens
