#pragma once

// Which names of flags, variables and keys stand for a secret.

#include <runlens/core/detail/build_mode.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace runlens {
namespace detail {

/// `--hfToken` and `HF_TOKEN` both give `hf`, `token`.
std::vector<std::string> words_of_name(std::string_view name);

} // namespace detail

/// True for `--hf-token`, `api_key` and `DB_PASSWORD`; false for `max_tokens`, `tokenizer`,
/// `eos_token` and `password_file`.
bool is_secret_name(std::string_view name);

namespace detail {

/// Whether a secret's name is also a term of the trade, as in `forward pass` and `sample_token`.
bool is_everyday_name(std::string_view name);

/// The innermost level of a path such as `tokens.hub` or `wandb/key` that stands for a secret, if
/// any. All that lies under such a level is secret.
std::string_view secret_level_of(std::string_view path);

/// Names that are secret only in the query of a URL.
bool is_secret_parameter(std::string_view name);

/// Names whose value may be `user:password`.
bool is_login_name(std::string_view name);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/detail/redaction/secret_names.ipp>
#endif
