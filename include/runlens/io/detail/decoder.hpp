#pragma once

// Passes a build's way of decompressing to code that is the same in every build.

#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>

#include <memory>
#include <string>

namespace runlens::detail {

/// How code outside that namespace is handed the caller's `decoded_source`.
using decoder = std::unique_ptr<byte_source> (*)(byte_source& raw, std::string const& name,
                                                 limits const& bounds);

template <class Decoded>
std::unique_ptr<byte_source> decode_with(byte_source& raw, std::string const& name,
                                         limits const& bounds) {
    return std::make_unique<Decoded>(raw, name, bounds);
}

} // namespace runlens::detail
