#pragma once

// Carries finished scopes from the threads that timed them to the one that writes them, with no
// lock.

#include <runlens/core/version.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <thread>
#include <vector>

namespace runlens::detail {

struct scope_record {
    /// With this, a record fills two cache lines.
    static constexpr std::size_t longest_name = 102;

    std::int64_t start;
    std::int64_t end;
    std::int64_t step;
    bool is_step;
    std::uint8_t name_size;
    std::array<char, longest_name> name; ///< A copy, since the caller's name may be a temporary.
};

/// A ring that one thread adds to, and one other takes from.
class scope_queue {
public:
    explicit scope_queue(std::size_t capacity) : records_(capacity) {}

    /// False if it is full. The end comes apart, since a copy of what was only just stored stalls.
    bool push(scope_record const& record, std::int64_t end) {
        auto const added = added_.load(std::memory_order_relaxed);
        if (added - taken_.load(std::memory_order_acquire) == records_.size()) {
            return false;
        }
        // A copy of fixed size is a few instructions, and quicker than one of only the bytes in
        // use.
        std::memcpy(&records_[next_place_], &record, sizeof record);
        records_[next_place_].end = end;
        next_place_ = next_place_ + 1 == records_.size() ? 0 : next_place_ + 1;
        // The writer read that place last, from another core.
        __builtin_prefetch(&records_[next_place_], 1);
        __builtin_prefetch(&records_[next_place_].name.back(), 1);
        added_.store(added + 1, std::memory_order_release);
        return true;
    }

    template <class Visit>
    void take_all(Visit visit) {
        auto const added = added_.load(std::memory_order_acquire);
        for (auto i = taken_.load(std::memory_order_relaxed); i != added; ++i) {
            visit(records_[i % records_.size()]);
        }
        taken_.store(added, std::memory_order_release);
    }

private:
    static constexpr std::size_t cache_line = 64;

    std::vector<scope_record> records_;
    std::size_t next_place_ = 0;
    std::atomic<std::size_t> added_{0};
    alignas(cache_line) std::atomic<std::size_t> taken_{0};
};

/// A queue for each thread, made when it first needs one. The system gives the id of a thread that
/// has ended to a later one, which then takes over its queue.
class scope_queues {
public:
    static constexpr std::size_t most_threads = 256;

    explicit scope_queues(std::size_t capacity) : capacity_{capacity} {}

    scope_queues(scope_queues const&) = delete;
    scope_queues& operator=(scope_queues const&) = delete;

    ~scope_queues() {
        for (auto& queue : queues_) {
            delete queue.load();
        }
    }

    /// Counts the record as dropped if there is no room for it.
    void push(scope_record const& record, std::int64_t end) noexcept {
        auto* const queue = own_queue();
        if (queue == nullptr || !queue->push(record, end)) {
            dropped_.fetch_add(1, std::memory_order_relaxed);
        }
    }

    /// Calls `visit(thread, record)`, where threads count from 0. One thread at a time may call it.
    template <class Visit>
    void take_all(Visit visit) {
        for (std::size_t thread = 0; thread < most_threads; ++thread) {
            if (auto* const queue = queues_[thread].load(std::memory_order_acquire)) {
                queue->take_all([&](scope_record const& record) { visit(thread, record); });
            }
        }
    }

    [[nodiscard]] std::int64_t dropped() const { return dropped_.load(); }

private:
    /// Null if there are too many threads, or no memory.
    scope_queue* own_queue() noexcept {
        auto const self = std::this_thread::get_id();
        for (std::size_t i = 0; i < most_threads; ++i) {
            auto owner = owners_[i].load(std::memory_order_relaxed);
            if (owner == self) {
                return queues_[i].load(std::memory_order_acquire);
            }
            if (owner == std::thread::id{} && owners_[i].compare_exchange_strong(owner, self)) {
                return make_queue(i);
            }
        }
        return nullptr;
    }

    scope_queue* make_queue(std::size_t index) noexcept {
        try {
            queues_[index].store(new scope_queue{capacity_}, std::memory_order_release);
        } catch (std::bad_alloc const&) {
            return nullptr;
        }
        return queues_[index].load();
    }

    std::size_t capacity_;
    std::array<std::atomic<std::thread::id>, most_threads> owners_{};
    std::array<std::atomic<scope_queue*>, most_threads> queues_{};
    std::atomic<std::int64_t> dropped_{0};
};

} // namespace runlens::detail
