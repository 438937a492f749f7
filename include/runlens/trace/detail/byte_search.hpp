#pragma once

// The scanner's inner loops. Each relies on a zero byte to stop it, followed by at least 15
// more readable bytes; `read_window` provides that.

#include <runlens/core/detail/ascii.hpp>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace runlens::detail {

constexpr bool interrupts_string(char c) {
    return c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20;
}

namespace portable {

/// The next quote, backslash or control character.
inline char const* find_string_interruption(char const* at) {
    while (!interrupts_string(*at)) {
        ++at;
    }
    return at;
}

inline char const* find_non_space(char const* at) {
    while (is_space(*at)) {
        ++at;
    }
    return at;
}

inline char const* find_non_digit(char const* at) {
    while (is_digit(*at)) {
        ++at;
    }
    return at;
}

} // namespace portable

#if defined(__SSE2__)
namespace sse2 {

inline __m128i load(char const* at) {
    return _mm_loadu_si128(reinterpret_cast<__m128i const*>(at));
}

inline __m128i equal(__m128i bytes, char c) {
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

inline char const* find_string_interruption(char const* at) {
    for (;; at += sizeof(__m128i)) {
        auto const bytes = load(at);
        auto const control = equal(_mm_subs_epu8(bytes, _mm_set1_epi8(0x1F)), 0);
        auto const found =
            _mm_or_si128(_mm_or_si128(equal(bytes, '"'), equal(bytes, '\\')), control);
        if (auto const mask = static_cast<unsigned>(_mm_movemask_epi8(found))) {
            return at + __builtin_ctz(mask);
        }
    }
}

inline char const* find_non_space(char const* at) {
    for (;; at += sizeof(__m128i)) {
        auto const bytes = load(at);
        auto const space = _mm_or_si128(_mm_or_si128(equal(bytes, ' '), equal(bytes, '\n')),
                                        _mm_or_si128(equal(bytes, '\r'), equal(bytes, '\t')));
        if (auto const mask = static_cast<unsigned>(_mm_movemask_epi8(space)) ^ 0xFFFFU) {
            return at + __builtin_ctz(mask);
        }
    }
}

inline char const* find_non_digit(char const* at) {
    for (;; at += sizeof(__m128i)) {
        auto const bytes = load(at);
        auto const digit = _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8('0' - 1)),
                                         _mm_cmplt_epi8(bytes, _mm_set1_epi8('9' + 1)));
        if (auto const mask = static_cast<unsigned>(_mm_movemask_epi8(digit)) ^ 0xFFFFU) {
            return at + __builtin_ctz(mask);
        }
    }
}

} // namespace sse2

namespace fastest = sse2;
#else
namespace fastest = portable;
#endif

} // namespace runlens::detail
