#pragma once

#include <runlens/io/detail/decompressing_source.hpp>

#include <zlib.h>

#include <new>
#include <span>
#include <string_view>

namespace runlens::detail {

class zlib_decoder {
public:
    zlib_decoder() {
        constexpr int gzip_only = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzip_only) != Z_OK) {
            throw std::bad_alloc{};
        }
    }
    zlib_decoder(zlib_decoder const&) = delete;
    zlib_decoder& operator=(zlib_decoder const&) = delete;
    ~zlib_decoder() { inflateEnd(&stream_); }

    static bool starts_frame(std::string_view bytes) { return starts_gzip(bytes); }

    void restart() { inflateReset(&stream_); }

    decode_step decode(std::string_view input, std::span<char> output) {
        stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
        stream_.avail_in = static_cast<uInt>(input.size());
        stream_.next_out = reinterpret_cast<Bytef*>(output.data());
        stream_.avail_out = static_cast<uInt>(output.size());
        int const status = inflate(&stream_, Z_NO_FLUSH);

        decode_step step{input.size() - stream_.avail_in, output.size() - stream_.avail_out};
        if (status == Z_STREAM_END) {
            step.state = frame_state::finished;
        } else if (status != Z_OK && status != Z_BUF_ERROR) {
            step.state = frame_state::corrupt;
        }
        return step;
    }

private:
    z_stream stream_{};
};

} // namespace runlens::detail
