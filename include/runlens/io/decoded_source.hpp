#pragma once

/// @file
/// Decompresses a source as it is read. Needs zlib. Define RUNLENS_WITH_ISAL to inflate with ISA-L
/// instead, and RUNLENS_WITH_ZSTD to read zstd; the Meson dependency does so where it finds them.
/// That dependency defines RUNLENS_WITH_SQLITE too, which adds the readers of databases.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace runlens {
namespace detail {

class read_window;

} // namespace detail

inline namespace RUNLENS_DETAIL_FEATURES {

/// The plain bytes inside a source that may be gzip, zstd or UTF-16, told by content.
class decoded_source final : public byte_source {
public:
    /// `raw` must outlive this object. `name` is for errors.
    decoded_source(byte_source& raw, std::string const& name, limits const& bounds = {});

    RUNLENS_INLINE std::size_t read(std::span<char> buffer) override;

    [[nodiscard]] std::optional<stream_fault> fault() const override {
        return layers_.back()->fault();
    }

private:
    static constexpr std::size_t window_bytes = std::size_t{64} << 10U;

    template <class Layer, class... Arguments>
    Layer& push(Arguments&... arguments) {
        layers_.push_back(std::make_unique<Layer>(arguments...));
        return static_cast<Layer&>(*layers_.back());
    }

    /// Adds the layer that undoes the encoding of `window`. Returns false if it holds plain bytes.
    bool push_decoder(detail::read_window& window);

    std::string name_;
    std::size_t ratio_limit_;
    detail::read_window* raw_ = nullptr;
    std::uint64_t produced_ = 0;
    std::vector<std::unique_ptr<byte_source>> layers_; // Each reads the one before it.
};

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/io/decoded_source.ipp>
#endif
