#pragma once

#include <runlens/io/byte_source.hpp>

#include <array>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <thread>
#include <vector>

namespace runlens::detail {

/// Reads a source on a thread of its own, a few chunks ahead, so that inflating overlaps scanning.
/// Destruction waits for the read in progress, so the source must not be a pipe.
class read_ahead_source final : public byte_source {
public:
    /// `source` must outlive this object. Throws `std::system_error` if there is no thread to have.
    explicit read_ahead_source(byte_source& source)
        : source_{&source}, reader_{[this](std::stop_token const& stop) { fill_chunks(stop); }} {}

    /// What the source threw is thrown here, after the bytes that came before it.
    std::size_t read(std::span<char> buffer) override {
        if (unread_.empty() && !ended_) {
            take_chunk();
        }
        if (ended_ && failure_) {
            std::rethrow_exception(failure_);
        }
        auto const count = unread_.copy(buffer.data(), buffer.size());
        unread_.remove_prefix(count);
        return count;
    }

    [[nodiscard]] std::optional<stream_fault> fault() const override {
        return ended_ ? source_->fault() : std::nullopt;
    }

private:
    struct chunk {
        std::vector<char> storage = std::vector<char>(std::size_t{256} << 10U);
        std::size_t size = 0; ///< 0 marks the end.
    };

    void take_chunk() {
        std::unique_lock lock{mutex_};
        released_ = taken_;
        changed_.notify_one();
        changed_.wait(lock, [&] { return filled_ > taken_; });
        auto const& next = chunks_[taken_++ % chunks_.size()];
        unread_ = {next.storage.data(), next.size};
        ended_ = next.size == 0;
    }

    void fill_chunks(std::stop_token const& stop) {
        std::unique_lock lock{mutex_};
        while (changed_.wait(lock, stop, [&] { return filled_ - released_ < chunks_.size(); })) {
            auto& next = chunks_[filled_ % chunks_.size()];
            lock.unlock();
            try {
                next.size = source_->read(next.storage);
            } catch (...) {
                next.size = 0;
                failure_ = std::current_exception();
            }
            lock.lock();
            ++filled_;
            changed_.notify_one();
            if (next.size == 0) {
                return;
            }
        }
    }

    byte_source* source_;
    std::array<chunk, 4> chunks_;
    std::exception_ptr failure_;
    std::string_view unread_;
    bool ended_ = false;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::size_t filled_ = 0; // Counts of chunks since the start.
    std::size_t taken_ = 0;
    std::size_t released_ = 0;
    std::jthread reader_; // Last, so that it starts after the rest and stops before it.
};

} // namespace runlens::detail
