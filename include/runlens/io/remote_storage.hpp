#pragma once

/// @file
/// Implement this interface to read metrics from an object store.

#include <runlens/core/error.hpp>
#include <runlens/io/byte_source.hpp>

#include <memory>
#include <string>
#include <vector>

namespace runlens {

/// Where locations such as `gs://bucket/path` are read from. It is passed as an argument, so that
/// only a caller who wants one pays for its library. io/gcs_storage.hpp has one.
class remote_storage {
public:
    /// @{
    /// @brief A storage is shared through a pointer, and is never copied.
    remote_storage() = default;
    remote_storage(remote_storage const&) = delete;
    remote_storage& operator=(remote_storage const&) = delete;
    virtual ~remote_storage() = default;
    /// @}

    /// The URLs of all objects whose URL starts with `prefix`, in order.
    [[nodiscard]] virtual std::vector<std::string> list(std::string const& prefix) const = 0;

    /// Gives the object's bytes as stored. A failure is an `error`, here or in a later read.
    [[nodiscard]] virtual std::unique_ptr<byte_source> open(std::string const& url) const = 0;
};

} // namespace runlens
