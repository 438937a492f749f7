#pragma once

#include <runlens/core/limits.hpp>

#include <cstddef>
#include <string>
#include <utility>

namespace runlens::detail {

[[gnu::noinline]] RUNLENS_INLINE void throw_past_limit(char const* name, std::size_t value,
                                                       location where) {
    throw error{error_code::limit_exceeded,
                std::string{"past the limit "} + name + " = " + std::to_string(value) +
                    "; raise it if the input is sound",
                std::move(where)};
}

} // namespace runlens::detail
