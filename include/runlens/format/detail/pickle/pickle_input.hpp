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
    pickle_input(read_window& bytes, std::string const& name) : bytes_{&bytes}, name_{&name} {
        look_at(bytes.view());
    }

    /// Valid until the next call.
    std::string_view take(std::size_t count) {
        if (left() < count) [[unlikely]] {
            refill(count);
        }
        std::string_view const taken{next_, count};
        next_ += count;
        return taken;
    }

    template <std::size_t Bytes>
    std::uint64_t take_number() {
        return boost::endian::endian_load<std::uint64_t, Bytes, boost::endian::order::little>(
            reinterpret_cast<unsigned char const*>(take(Bytes).data()));
    }

    [[nodiscard]] std::uint64_t offset() const {
        return bytes_->offset() + bytes_->view().size() - left();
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
        move_on(1);
        if (left() == 0 && bytes_->fault() == stream_fault::corrupt) {
            refuse_as_corrupt("its compressed stream is damaged");
        }
        return left() == 0;
    }

private:
    [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - next_); }

    void look_at(std::string_view text) {
        next_ = text.data();
        end_ = next_ + text.size();
    }

    /// Gives up what was taken, and asks for `count` bytes.
    void move_on(std::size_t count) {
        bytes_->consume(bytes_->view().size() - left());
        look_at(bytes_->peek(count));
    }

    [[gnu::noinline]] void refill(std::size_t count) {
        move_on(count);
        if (left() >= count) {
            return;
        }
        next_ = end_;
        if (bytes_->fault() == stream_fault::corrupt) {
            refuse_as_corrupt("its compressed stream is damaged");
        }
        refuse(error_code::syntax, "the pickle is cut short here; copy or write it again");
    }

    read_window* bytes_;
    std::string const* name_;
    char const* next_ = nullptr;
    char const* end_ = nullptr;
};

} // namespace runlens::detail
