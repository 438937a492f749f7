#pragma once

#include <runlens/io/detail/decompressing_source.hpp>

#include <zstd.h>

#include <memory>
#include <new>
#include <span>
#include <string_view>

namespace runlens::detail {

class zstd_decoder {
public:
    zstd_decoder() {
        if (!context_) {
            throw std::bad_alloc{};
        }
        // Large traces are often packed with `zstd --long=N`, which the default window refuses.
        ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }

    static bool starts_frame(std::string_view bytes) { return starts_zstd(bytes); }

    void restart() { ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only); }

    decode_step decode(std::string_view input, std::span<char> output) {
        ZSTD_inBuffer in{input.data(), input.size(), 0};
        ZSTD_outBuffer out{output.data(), output.size(), 0};
        auto const status = ZSTD_decompressStream(context_.get(), &out, &in);

        decode_step step{in.pos, out.pos};
        if (status == 0) {
            step.state = frame_state::finished;
        } else if (ZSTD_isError(status) != 0) {
            step.state = frame_state::corrupt;
        }
        return step;
    }

private:
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

} // namespace runlens::detail
