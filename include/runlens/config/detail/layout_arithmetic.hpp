#pragma once

// Products and quotients of parallel degrees, with errors that name their factors.

#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/error.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

using degree = std::optional<std::int64_t>;

struct factor {
    std::string_view name;
    degree* value;
    bool is_shown_at_one = true; ///< Messages leave out a rare factor that has no effect.
};

inline std::string factor_text(factor const& term) {
    return std::string{term.name} + ' ' + (*term.value ? std::to_string(**term.value) : "unknown");
}

[[noreturn]] inline void throw_layout(std::string const& message) {
    throw error{error_code::invalid_layout, message};
}

/// Fills in the one unknown, if there is just one, in `total = factors[0] x factors[1] x ...`.
inline void solve(factor total, std::vector<factor> const& factors) {
    std::int64_t known = 1;
    std::vector<factor> unknown;
    std::vector<std::string> terms;
    for (auto const& term : factors) {
        if (!*term.value) {
            unknown.push_back(term);
        } else if (__builtin_mul_overflow(known, **term.value, &known)) {
            throw_layout(std::string{total.name} + " does not fit 64 bits");
        } else if (term.is_shown_at_one || *term.value != 1) {
            terms.push_back(factor_text(term));
        }
    }
    if (!*total.value) {
        *total.value = unknown.empty() ? degree{known} : std::nullopt;
        return;
    }
    auto const product = joined(terms, " x ") + " = " + std::to_string(known);
    if (unknown.empty() && **total.value != known) {
        throw_layout(factor_text(total) + " is not " + product);
    }
    if (**total.value % known != 0) {
        throw_layout(factor_text(total) + " is not a multiple of " + product);
    }
    if (unknown.size() == 1) {
        *unknown.front().value = **total.value / known;
    }
}

inline void require_positive(std::string_view name, degree value) {
    if (value.value_or(1) < 1) {
        throw_layout(std::string{name} + " must be at least 1, not " + std::to_string(*value));
    }
}

inline degree checked_product(degree a, degree b) {
    std::int64_t product = 0;
    if (a && b && (*a < 1 || *b < 1 || __builtin_mul_overflow(*a, *b, &product))) {
        throw_layout(std::to_string(*a) + " x " + std::to_string(*b) + " is no number of ranks");
    }
    return a && b ? degree{product} : std::nullopt;
}

/// Unknown unless both are known and the one divides the other.
inline degree exact_quotient(degree total, degree divisor) {
    bool const divides = total > 0 && divisor > 0 && *total % *divisor == 0;
    return divides ? degree{*total / *divisor} : std::nullopt;
}

struct named_degree {
    std::string_view name;
    degree value;
};

/// Unknown unless all are known. A remainder is an error that shows the arithmetic.
inline degree quotient(named_degree total, std::vector<named_degree> divisors) {
    require_positive(total.name, total.value);
    degree rest;
    std::vector<factor> factors{{"the rest", &rest}};
    for (auto& divisor : divisors) {
        factors.push_back({divisor.name, &divisor.value});
    }
    solve({total.name, &total.value}, factors);
    return rest;
}

} // namespace runlens::detail
