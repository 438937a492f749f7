#pragma once

// SHA-256 (FIPS 180-4), for row ids alone. It is not worth a cryptographic library's weight.

#include <runlens/core/version.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace runlens::detail {

/// The first 32 bits of the fractions of the square or cube roots of the first primes.
template <std::size_t Count>
std::array<std::uint32_t, Count> prime_root_fractions(bool cube) {
    std::array<std::uint32_t, Count> words{};
    int prime = 1;
    for (auto& word : words) {
        for (int divisor = 0; divisor != prime;) {
            ++prime;
            for (divisor = 2; prime % divisor != 0; ++divisor) {
            }
        }
        double const root = cube ? std::cbrt(prime) : std::sqrt(prime);
        word = static_cast<std::uint32_t>((root - std::floor(root)) * 0x1p32);
    }
    return words;
}

inline void sha256_block(std::array<std::uint32_t, 8>& state, std::string_view block) {
    using std::rotr;
    static auto const constants = prime_root_fractions<64>(true);
    std::array<std::uint32_t, 64> w{};
    for (std::size_t i = 0; i < 64; ++i) {
        w[i / 4] = (w[i / 4] << 8U) | static_cast<unsigned char>(block[i]);
    }
    for (std::size_t i = 16; i < 64; ++i) {
        w[i] = w[i - 16] + (rotr(w[i - 15], 7) ^ rotr(w[i - 15], 18) ^ (w[i - 15] >> 3U)) +
               w[i - 7] + (rotr(w[i - 2], 17) ^ rotr(w[i - 2], 19) ^ (w[i - 2] >> 10U));
    }
    auto mixed = state;
    for (std::size_t i = 0; i < 64; ++i) {
        auto const [a, b, c, d, e, f, g, h] = mixed;
        auto const first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) +
                           constants[i] + w[i];
        auto const second =
            (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        mixed = {first + second, a, b, c, d + first, e, f, g};
    }
    for (std::size_t i = 0; i < state.size(); ++i) {
        state[i] += mixed[i];
    }
}

inline std::string sha256_hex(std::string message) {
    auto const bits = std::uint64_t{message.size()} * 8;
    message += '\x80';
    message.append((120 - message.size() % 64) % 64, '\0');
    for (int shift = 56; shift >= 0; shift -= 8) {
        message += static_cast<char>(bits >> shift);
    }
    auto state = prime_root_fractions<8>(false);
    for (std::size_t at = 0; at < message.size(); at += 64) {
        sha256_block(state, std::string_view{message}.substr(at, 64));
    }
    std::string hex;
    for (auto const word : state) {
        for (int shift = 28; shift >= 0; shift -= 4) {
            hex += "0123456789abcdef"[(word >> shift) & 0xFU];
        }
    }
    return hex;
}

} // namespace runlens::detail
