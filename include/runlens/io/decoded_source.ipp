#pragma once

#include <runlens/core/detail/utf16.hpp>
#include <runlens/core/error.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decompressing_source.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/io/detail/utf16_source.hpp>

#if defined(RUNLENS_WITH_ISAL)
#include <runlens/io/detail/isal_decoder.hpp>
#else
#include <runlens/io/detail/zlib_decoder.hpp>
#endif
#if defined(RUNLENS_WITH_ZSTD)
#include <runlens/io/detail/zstd_decoder.hpp>
#endif

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE decoded_source::decoded_source(byte_source& raw, std::string const& name,
                                              limits const& bounds)
    : name_{name}, ratio_limit_{bounds.compression_ratio} {
    // A download may compress a file a second time. The bound stops one that contains itself.
    constexpr int most_encodings = 3;
    auto* window = raw_ = &push<detail::read_window>(raw, window_bytes);
    for (int depth = 0; depth < most_encodings && push_decoder(*window); ++depth) {
        window = &push<detail::read_window>(*layers_.back(), window_bytes);
    }
}

RUNLENS_INLINE std::size_t decoded_source::read(std::span<char> buffer) {
    constexpr std::uint64_t always_allowed = std::uint64_t{64} << 20U;
    auto const count = layers_.back()->read(buffer);
    produced_ += count;
    if (layers_.size() > 1 && produced_ > always_allowed &&
        produced_ / (raw_->offset() + 1) > ratio_limit_) {
        detail::throw_past_limit("compression_ratio", ratio_limit_, {.file = name_});
    }
    return count;
}

RUNLENS_INLINE bool decoded_source::push_decoder(detail::read_window& window) {
    auto const magic = window.peek(detail::longest_magic);
    if (detail::starts_gzip(magic)) {
#if defined(RUNLENS_WITH_ISAL)
        push<detail::decompressing_source<detail::isal_decoder>>(window);
#else
        push<detail::decompressing_source<detail::zlib_decoder>>(window);
#endif
    } else if (detail::starts_zstd(magic)) {
#if defined(RUNLENS_WITH_ZSTD)
        push<detail::decompressing_source<detail::zstd_decoder>>(window);
#else
        throw error{error_code::unsupported,
                    "this build cannot read zstd; run `zstd -d` first, or build with libzstd",
                    {.file = name_}};
#endif
    } else if (auto const order = detail::utf16_order_by_mark(magic)) {
        push<detail::utf16_source>(window, *order);
    } else {
        return false;
    }
    return true;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
