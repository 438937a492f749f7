#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/detail/signature_tokens.hpp>
#include <runlens/trace/short_name.hpp>

#include <range/v3/range/conversion.hpp>
#include <range/v3/view/drop_while.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/generate.hpp>
#include <range/v3/view/join.hpp>
#include <range/v3/view/reverse.hpp>
#include <range/v3/view/take_while.hpp>
#include <range/v3/view/transform.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {
namespace detail {

/// The tokens that come before the call's arguments, or all if there are none.
inline std::vector<signature_token> tokens_before_arguments(std::string_view signature) {
    namespace views = ranges::views;
    auto const next_token = [signature, at = std::size_t{0}]() mutable {
        auto const token = signature_token_at(signature, at);
        at += token.text.size();
        return token;
    };
    auto const precedes_arguments = [](signature_token token) {
        return !token.text.empty() && token.part != signature_part::call_arguments;
    };
    return views::generate(next_token) | views::take_while(precedes_arguments) | ranges::to_vector;
}

/// The last word, without its bracketed groups or the `*` of `float *f()`.
inline std::string last_word(std::vector<signature_token> const& tokens) {
    namespace views = ranges::views;
    auto const is_in_word = [](signature_token token) {
        return token.part != signature_part::space;
    };
    auto const is_text = [](signature_token token) { return token.part == signature_part::text; };
    auto const is_of_return_type = [](char c) { return c == '*' || c == '&'; };
    auto word = tokens | views::reverse | views::take_while(is_in_word) | views::reverse;
    return word | views::filter(is_text) | views::transform(&signature_token::text) | views::join |
           views::drop_while(is_of_return_type) | ranges::to<std::string>();
}

/// Whether text that follows a parenthesised group leaves it looking like a call's arguments.
inline bool may_follow_arguments(std::string_view rest) {
    return rest.empty() || starts_with_any_of(rest, {" const", " volatile", " noexcept", " &",
                                                     " ->", "->", " [clone", ".", ")"});
}

} // namespace detail

RUNLENS_INLINE std::string short_name(std::string_view name) {
    if (name.empty()) {
        return "(unnamed)";
    }
    if (auto demangled = detail::mangled_name_prefix(name); !demangled.empty()) {
        return demangled;
    }
    if (name.starts_with("hcom_")) { // Ascend numbers each call: `hcom_allReduce__586_0_1`.
        return std::string{name.substr(0, name.find("__"))};
    }
    if (name.find_first_of("<(") == std::string_view::npos && !name.starts_with("void ")) {
        return std::string{name};
    }

    auto const signature = detail::trim(name);
    auto const tokens = detail::tokens_before_arguments(signature);
    std::string_view const call{tokens.empty() ? signature.begin() : tokens.back().text.end(),
                                signature.end()};
    if (!detail::may_follow_arguments(call.substr(detail::group_length(call)))) {
        return std::string{name};
    }
    auto const word = detail::last_word(tokens);
    return std::any_of(word.begin(), word.end(), detail::is_letter) ? word : std::string{name};
}

} // namespace runlens
