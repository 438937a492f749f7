#pragma once

// The bytes of a pickle, and the errors that name a place in them.

#include <runlens/core/error.hpp>
#include <runlens/io/detail/read_window.hpp>

#include <boost/endian/conversion.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace runlens::detail {

class pickle_input {
public:
    pickle_input(read_window& bytes, std::string const& name)
        : bytes_{&bytes}, name_{&name}, rest_{bytes.view()} {}

    /// Valid until the next call.
    std::string_view take(std::size_t count) {
        if (rest_.size() < count) [[unlikely]] {
            refill(count);
        }
        std::string_view const taken{rest_.data(), count};
        rest_.remove_prefix(count);
        return taken;
    }

    template <std::size_t Bytes>
    std::uint64_t take_number() {
        return boost::endian::endian_load<std::uint64_t, Bytes, boost::endian::order::little>(
            reinterpret_cast<unsigned char const*>(take(Bytes).data()));
    }

    [[nodiscard]] std::uint64_t offset() const {
        return bytes_->offset() + bytes_->view().size() - rest_.size();
    }

    [[nodiscard]] location here() const { return {.file = *name_, .byte = offset()}; }

    [[noreturn, gnu::noinline]] void refuse(error_code code, std::string const& reason) const {
        throw error{code, reason, here()};
    }

    [[noreturn, gnu::noinline]] void refuse_as_corrupt(char const* reason) const {
        refuse(error_code::syntax, std::string{"the pickle is corrupt: "} + reason);
    }

    /// Reads on to the end, where a compressed stream has its checksum. False if more followed.
    bool finish() {
        bytes_->consume(bytes_->view().size() - rest_.size());
        rest_ = bytes_->peek(1);
        if (rest_.empty() && bytes_->fault() == stream_fault::corrupt) {
            refuse_as_corrupt("its compressed stream is damaged");
        }
        return rest_.empty();
    }

private:
    [[gnu::noinline]] void refill(std::size_t count) {
        bytes_->consume(bytes_->view().size() - rest_.size());
        rest_ = bytes_->peek(count);
        if (rest_.size() >= count) {
            return;
        }
        rest_ = {};
        if (bytes_->fault() == stream_fault::corrupt) {
            refuse_as_corrupt("its compressed stream is damaged");
        }
        refuse(error_code::syntax, "the pickle is cut short here; copy or write it again");
    }

    read_window* bytes_;
    std::string const* name_;
    std::string_view rest_;
};

} // namespace runlens::detail
