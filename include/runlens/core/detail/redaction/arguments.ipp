#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/arguments.hpp>
#include <runlens/core/detail/redaction/logins.hpp>
#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>
#include <runlens/core/detail/redaction/secret_values.hpp>
#include <runlens/core/detail/redaction/value_extent.hpp>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE std::string argument_redactor::operator()(std::string_view argument) {
    return redact_secrets(argument, secrets_in_next(argument));
}

RUNLENS_INLINE std::vector<found_secret>
argument_redactor::secrets_in_next(std::string_view argument) {
    if (position_.read(argument)) {
        return secret_if(is_secret_value({}, argument), argument);
    }
    if (takes_list_ && !argument.starts_with('-') && !contains(argument, "=")) {
        expected_ = value_kind::ordinary;
        flags_.pass_value();
        return secret_if(is_secret_value(secret_level_of(previous_), argument), argument);
    }
    auto const flag = std::exchange(previous_, std::string{argument});
    takes_list_ = false;
    auto const kind = std::exchange(expected_, value_kind::ordinary);
    if (kind == value_kind::secret && is_authorization_scheme(argument)) {
        expected_ = kind;
        return {};
    }
    if (kind == value_kind::secret && !argument.starts_with("--")) {
        flags_.pass_value();
        return secret_if(is_secret_value(secret_level_of(flag), argument), argument);
    }
    auto const secret =
        kind == value_kind::login ? password_of_login(argument) : flags_.secret_in(argument);
    bool const is_header =
        argument.ends_with(':') && leading_name(argument).size() == argument.size() - 1;
    expected_ = is_header && is_secret_name(argument) ? value_kind::secret : flags_.read(argument);
    takes_list_ = expected_ == value_kind::secret && takes_several_values(argument);
    return secret.empty() ? find_secrets(argument) : secret_if(!is_reference(secret), secret);
}

RUNLENS_INLINE std::vector<found_secret> argument_redactor::secret_if(bool is_secret,
                                                                      std::string_view text) {
    return is_secret ? std::vector{found_secret{text}} : std::vector<found_secret>{};
}

} // namespace runlens::detail
