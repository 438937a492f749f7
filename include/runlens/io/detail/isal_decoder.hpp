#pragma once

#include <runlens/io/detail/decompressing_source.hpp>

#include <isa-l/igzip_lib.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace runlens::detail {

/// Inflates gzip with Intel's ISA-L, which is about three times as fast as zlib.
class isal_decoder {
public:
    isal_decoder() { restart(); }

    static bool starts_frame(std::string_view bytes) { return starts_gzip(bytes); }

    void restart() {
        isal_inflate_init(&state_);
        state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
        header_ = {};
        in_header_ = true;
    }

    decode_step decode(std::string_view input, std::span<char> output) {
        state_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(input.data()));
        state_.avail_in = static_cast<std::uint32_t>(input.size());
        state_.next_out = reinterpret_cast<std::uint8_t*>(output.data());
        state_.avail_out = static_cast<std::uint32_t>(output.size());

        // The header is read apart, into a struct that lasts, so that it may span two inputs.
        int status = ISAL_DECOMP_OK;
        if (in_header_) {
            status = isal_read_gzip_header(&state_, &header_);
            in_header_ = status != ISAL_DECOMP_OK;
        }
        if (!in_header_) {
            status = isal_inflate(&state_);
        }

        decode_step step{input.size() - state_.avail_in, output.size() - state_.avail_out};
        if (status < 0) {
            step.state = frame_state::corrupt;
        } else if (state_.block_state == ISAL_BLOCK_FINISH) {
            step.state = frame_state::finished;
        }
        return step;
    }

private:
    inflate_state state_{};
    isal_gzip_header header_{};
    bool in_header_ = true;
};

} // namespace runlens::detail
