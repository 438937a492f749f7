#pragma once

// The password in `user:password`, alone or as part of an address. Each function gives a part of
// its argument, which is empty if there is no secret.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/secret_values.hpp>
#include <runlens/core/detail/redaction/value_extent.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace runlens::detail {

/// All that follows `user:` or Samba's `user%`, or the token in `token:`. Docker's `1000:1000`, a
/// URL and `C:\data` are no logins.
inline std::string_view password_of_login(std::string_view login) {
    auto const user = login.substr(0, login.find_first_of(":=/$ \t\r\n\"'"));
    auto const rest = login.substr(user.size());
    if (rest == ":" || rest.starts_with(": http")) {
        return user;
    }
    if (!rest.starts_with(':') && contains(user, "%")) {
        return login.substr(user.find('%') + 1);
    }
    bool const is_login = rest.starts_with(':') && !parse_integer(user) &&
                          !starts_with_any_of(rest, {"://", ":\\", ": "});
    return is_login ? rest.substr(1) : std::string_view{};
}

/// `text` up to white space or the `://` of another URL.
inline std::string_view leading_address(std::string_view text) {
    std::size_t end = 0;
    while (end < text.size() && !is_space(text[end]) && !text.substr(end).starts_with("://")) {
        ++end;
    }
    return text.substr(0, end);
}

/// Whether `address` starts with what is plainly a host: it has a dot or a port.
inline bool starts_with_host(std::string_view address) {
    auto const host = leading_name(address);
    auto const after = address.substr(host.size());
    bool const has_port = after.starts_with(':') && !leading_digits(after.substr(1)).empty();
    bool const is_number = consists_of(host, "0123456789.") && std::ranges::count(host, '.') < 2;
    return (contains(host, ".") || has_port || is_any_of(host, {"localhost", "tcp"})) &&
           !is_number && host != "sha256";
}

/// What precedes the host's `@` in `address`, which is a URL less its scheme.
inline std::string_view login_of_url(std::string_view address) {
    constexpr auto npos = std::string_view::npos;
    // A password may hold the characters that end a host, but then it is no port number.
    auto const host = address.substr(0, address.find_first_of("/?#;"));
    auto const colon = host.find(':');
    bool const may_go_on =
        colon != npos && !host.starts_with('[') && !parse_integer(host.substr(colon + 1));
    auto at = host.rfind('@');
    if (at == npos && may_go_on) {
        auto const first = address.find('@');
        at = address.rfind('@', address.find_first_of("/?", first));
    }
    if (at != npos && colon < at && !starts_with_host(address.substr(at + 1))) {
        auto const next = address.find('@', at + 1); // The password may hold an `@` too.
        at = next != npos && starts_with_host(address.substr(next + 1)) ? next : at;
    }
    bool const is_image_digest = at != npos && address.substr(at).starts_with("@sha256:");
    return address.substr(0, at == npos || is_image_digest ? 0 : at);
}

/// Whether the user of a URL's `login` is itself the secret. Web services take a token there, with
/// no password or a stand-in for one, whereas `ssh://` and databases name an account.
inline bool is_token_user(std::string_view scheme, std::string_view login) {
    auto const user = login.substr(0, login.find(':'));
    if (looks_like_token(user) || looks_like_hex_key(user)) {
        return true;
    }
    if (!is_any_of(login.substr(user.size()), {"", ":", ":x-oauth-basic"}) ||
        user.find_first_of(",\"'") != std::string_view::npos) {
        return false;
    }
    bool const takes_tokens = starts_with_any_of(to_lower(scheme), {"http", "ws", "redis", "nats"});
    return has_random_stretch(user) || (takes_tokens && user != "git");
}

/// Whoever knows the path of a Slack or Discord webhook may post to it.
inline std::string_view secret_of_webhook(std::string_view address) {
    for (std::string_view const start : {"hooks.slack.com/", "discord.com/api/webhooks/"}) {
        if (address.starts_with(start)) {
            return address.substr(start.size(), address.find_first_of(",;)]}") - start.size());
        }
    }
    return {};
}

/// `text` follows `user:` in an address with no scheme, such as `me:pw@db:5432`, Go's
/// `me:pw@tcp(db)` or Oracle's `thin:me/pw@db`. The host must look like one, unlike those of
/// `task:recall@10` and `image:tag@sha256:...`.
inline std::string_view password_before_host(std::string_view user, std::string_view text) {
    auto const login = text.substr(0, text.find_first_of("@:=, \t\r\n"));
    if (!text.substr(login.size()).starts_with('@')) {
        return {};
    }
    if (is_any_of(user, {"thin", "oci"})) {
        return contains(login, "/") ? login.substr(login.find('/') + 1) : std::string_view{};
    }
    bool const is_login = starts_with_host(text.substr(login.size() + 1)) && user != "mailto" &&
                          !contains(login, "/");
    return is_login ? login : std::string_view{};
}

} // namespace runlens::detail
