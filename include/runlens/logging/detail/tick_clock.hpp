#pragma once

// A clock that is cheap enough to read twice for every scope.

#include <runlens/core/version.hpp>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <thread>

namespace runlens::detail {

/// On x86-64 this is the time-stamp counter, which takes a third of the time of the system's clock.
/// The counter runs at one rate, and alike on all cores, on the processors of the last fifteen
/// years.
inline std::int64_t read_ticks() {
#if defined(__x86_64__)
    return static_cast<std::int64_t>(__builtin_ia32_rdtsc());
#else
    return std::chrono::steady_clock::now().time_since_epoch().count();
#endif
}

/// Turns ticks into nanoseconds since it was made. Making one takes 10 ms, to measure the rate.
class tick_clock {
public:
    tick_clock() {
        constexpr std::chrono::milliseconds measuring_time{10};
        std::this_thread::sleep_for(measuring_time);
        auto const later = read_both();
        nanoseconds_per_tick_ =
            std::chrono::duration<double, std::nano>{later.time - origin_.time}.count() /
            static_cast<double>(later.ticks - origin_.ticks);
    }

    [[nodiscard]] std::int64_t nanoseconds_at(std::int64_t ticks) const {
        return std::llround(static_cast<double>(ticks - origin_.ticks) * nanoseconds_per_tick_);
    }

    /// When it was made, in nanoseconds of Unix time.
    [[nodiscard]] std::int64_t base_time() const { return base_time_; }

private:
    struct reading {
        std::int64_t ticks = 0;
        std::chrono::steady_clock::time_point time{};
    };

    /// The thread may be put aside between the two clocks, so the quickest of a few tries counts.
    static reading read_both() {
        constexpr int tries = 5;
        reading best;
        std::int64_t least = INT64_MAX;
        for (int i = 0; i < tries; ++i) {
            auto const before = read_ticks();
            auto const time = std::chrono::steady_clock::now();
            auto const taken = read_ticks() - before;
            if (taken < least) {
                least = taken;
                best = {before + taken / 2, time};
            }
        }
        return best;
    }

    reading origin_ = read_both();
    std::int64_t base_time_ =
        std::chrono::system_clock::now().time_since_epoch() / std::chrono::nanoseconds{1};
    double nanoseconds_per_tick_ = 1;
};

} // namespace runlens::detail
