#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>

#include <doctest/doctest.h>

#include <cstddef>
#include <cstdint>
#include <ostream> // doctest needs it to print a string_view.
#include <random>
#include <string>
#include <vector>

namespace test {

using strings = std::vector<std::string>;

/// The error that `call` throws. The test fails if it throws none.
template <class Call>
runlens::error error_from(Call call) {
    try {
        call();
    } catch (runlens::error const& failure) {
        return failure;
    }
    FAIL("no error was thrown");
    return {runlens::error_code::io, "unreachable"};
}

/// The codes, joined by spaces.
inline std::string codes(std::vector<runlens::diagnostic> const& diagnostics) {
    std::string joined;
    for (auto const& found : diagnostics) {
        joined += (joined.empty() ? "" : " ") + found.code;
    }
    return joined;
}

/// Seeded, and the same on every platform.
class dice {
public:
    explicit dice(std::uint64_t seed) : engine_{seed} {}

    std::uint64_t bits() { return engine_(); }

    /// From 0 to `bound - 1`.
    template <class Integer>
    Integer below(Integer bound) {
        return static_cast<Integer>(engine_() % static_cast<std::uint64_t>(bound));
    }

    std::string pick(strings const& choices) { return choices[below(choices.size())]; }

private:
    std::mt19937_64 engine_;
};

} // namespace test

/// Checks that `text` contains `part`, and shows both if not.
#define CHECK_CONTAINS(text, part)                                                                 \
    CHECK(doctest::String{std::string{text}.c_str()} ==                                            \
          doctest::Contains{std::string{part}.c_str()})
