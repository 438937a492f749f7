#pragma once

// Replaces the secrets in the arguments of a command.

#include <runlens/core/detail/redaction/find_secrets.hpp>
#include <runlens/core/detail/redaction/flag_reader.hpp>
#include <runlens/core/detail/redaction/password_position.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// Takes the arguments of one command in order, since a flag makes the next one a secret.
class argument_redactor {
public:
    explicit argument_redactor(bool is_command = true) : flags_{is_command} {}

    std::string operator()(std::string_view argument);

    std::vector<found_secret> secrets_in_next(std::string_view argument);

private:
    static std::vector<found_secret> secret_if(bool is_secret, std::string_view text);

    bool takes_list_ = false; ///< As in `--api-keys A B`, whose flag stays in `previous_`.
    flag_reader flags_;
    password_position position_;
    std::string previous_;
    value_kind expected_ = value_kind::ordinary;
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/detail/redaction/arguments.ipp>
#endif
