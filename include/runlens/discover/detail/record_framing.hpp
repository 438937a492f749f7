#pragma once

// How the binary logs of TensorBoard and wandb begin.

#include <runlens/core/detail/crc32c.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace runlens::detail {

inline constexpr std::string_view wandb_magic = ":W&B\xE1\xBE";

inline std::uint64_t little_endian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
        value = (value << 8U) | static_cast<unsigned char>(*byte);
    }
    return value;
}

inline constexpr std::size_t record_length_bytes = 8;
inline constexpr std::size_t record_checksum_bytes = 4;
inline constexpr std::size_t record_header_bytes = record_length_bytes + record_checksum_bytes;
inline constexpr std::size_t record_footer_bytes = record_checksum_bytes;

/// Whether `bytes` start with a length and its checksum.
inline bool starts_event_record(std::string_view bytes) {
    return bytes.size() >= record_header_bytes &&
           masked_crc(bytes.substr(0, record_length_bytes)) ==
               little_endian(bytes.substr(record_length_bytes, record_checksum_bytes));
}

} // namespace runlens::detail
