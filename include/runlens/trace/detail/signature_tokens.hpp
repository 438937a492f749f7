#pragma once

// Splits a C++ function signature into the pieces that name shortening keeps or drops.

#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace runlens::detail {

enum class signature_part {
    text,
    space,
    template_arguments,
    call_arguments,
    dropped, ///< Says nothing about the function: `(anonymous namespace)::`, `decltype(...)`.
};

struct signature_token {
    signature_part part = signature_part::text;
    std::string_view text{};
};

/// The length of the `operator<`, `operator()` or `operator new` at the front of `text`.
inline std::size_t operator_length(std::string_view text) {
    constexpr std::string_view keyword = "operator";
    if (!text.starts_with(keyword)) {
        return 0;
    }
    for (std::string_view const symbol :
         {"<=>", "<<=", ">>=", "->*", "()", "<<", ">>", "<=", ">=", "->", "<", ">", " "}) {
        if (text.substr(keyword.size()).starts_with(symbol)) {
            return keyword.size() + symbol.size();
        }
    }
    return 0;
}

inline std::size_t operator_length_at(std::string_view text, std::size_t at) {
    return at > 0 && is_identifier_char(text[at - 1]) ? 0 : operator_length(text.substr(at));
}

/// The length of a `<` or `>` operator between two parenthesised operands, as in `(N)<(4)`.
inline std::size_t comparison_length_at(std::string_view text, std::size_t at) {
    bool const compares =
        at > 0 && text[at - 1] == ')' &&
        starts_with_any_of(text.substr(at), {"<(", ">(", "<=(", ">=(", "<<(", ">>("});
    return compares ? text.find('(', at) - at : 0;
}

/// The length of the bracketed group at the front of `text`; all of it, if it never closes.
/// Within parentheses `<` and `>` may be comparisons, so there they are not counted.
inline std::size_t group_length(std::string_view text) {
    std::size_t parentheses = 0;
    std::size_t angles = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (auto const skipped = operator_length_at(text, at) + comparison_length_at(text, at)) {
            at += skipped - 1;
        } else if (text[at] == '(') {
            ++parentheses;
        } else if (parentheses > 0) {
            parentheses -= text[at] == ')' ? 1U : 0U;
        } else if (text[at] == '<') {
            ++angles;
        } else if (text[at] == '>' && text[at - 1] != '-') {
            --angles;
        }
        if (parentheses == 0 && angles == 0) {
            return at + 1;
        }
    }
    return text.size();
}

/// In `f(int) const::{lambda()#1}::operator()`, `(int) const` and `()` belong to enclosing scopes.
inline signature_token parenthesised_token(std::string_view rest) {
    auto const size = group_length(rest);
    auto const after = rest.substr(size);
    if (after.starts_with(" const::")) {
        return {signature_part::dropped, rest.substr(0, size + after.find(':'))};
    }
    bool const in_scope =
        after.starts_with("::") || (after.size() > 1 && after.front() == '#' && is_digit(after[1]));
    return {in_scope ? signature_part::dropped : signature_part::call_arguments,
            rest.substr(0, size)};
}

/// Past the end of the signature, a token's text is empty.
inline signature_token signature_token_at(std::string_view signature, std::size_t at) {
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    auto const rest = signature.substr(at);
    if (rest.empty()) {
        return {signature_part::dropped, rest};
    }
    if (auto const size = operator_length_at(signature, at)) {
        return {signature_part::text, rest.substr(0, size)};
    }
    if (starts_with_any_of(rest, {anonymous, "<unnamed>::"})) { // The second is Nsight's spelling.
        return {signature_part::dropped, rest.substr(0, rest.find("::") + 2)};
    }
    if (starts_with_any_of(rest, {"decltype(", "decltype ("})) {
        auto const open = rest.find('(');
        return {signature_part::dropped, rest.substr(0, open + group_length(rest.substr(open)))};
    }
    if (rest.front() == '(') {
        return parenthesised_token(rest);
    }
    if (rest.front() == '<') {
        return {signature_part::template_arguments, rest.substr(0, group_length(rest))};
    }
    // In `operator< <int>` and `f<int> (int)` the space divides no words.
    bool const joins = at > 0 && (signature[at - 1] == '<' || signature[at - 1] == '>') &&
                       starts_with_any_of(rest, {" <", " ("}) &&
                       !rest.substr(1).starts_with(anonymous);
    if (rest.front() == ' ') {
        return {joins ? signature_part::dropped : signature_part::space, rest.substr(0, 1)};
    }
    auto const word_end = std::find_if_not(rest.begin(), rest.end(), is_identifier_char);
    return {signature_part::text, {rest.begin(), std::max(word_end, rest.begin() + 1)}};
}

/// The qualified name at the front of an Itanium symbol: `_ZN2at3fooIfEEvi` gives `at::foo`. Empty
/// if `symbol` is not one. A full demangler is not used, because it gives up on the newer types
/// that kernels use and can take exponential time.
inline std::string mangled_name_prefix(std::string_view symbol) {
    if (!symbol.starts_with("_Z")) {
        return {};
    }
    symbol.remove_prefix(2);
    bool const nested = symbol.starts_with('N');
    std::string name;
    do {
        symbol.remove_prefix(std::min(symbol.find_first_not_of("NKL"), symbol.size()));
        auto const digits = leading_digits(symbol);
        auto const size = parse_integer<std::size_t>(digits);
        if (!size || *size > symbol.size() - digits.size()) {
            break;
        }
        if (auto const part = symbol.substr(digits.size(), *size);
            !part.starts_with("_GLOBAL__N")) {
            name.append(name.empty() ? "" : "::").append(part);
        }
        symbol.remove_prefix(digits.size() + *size);
    } while (nested);
    return name;
}

} // namespace runlens::detail
