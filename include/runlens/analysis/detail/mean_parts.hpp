#pragma once

// The mean of several times, and of their parts.

#include <runlens/analysis/time_parts.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace runlens::detail {

/// A mean of times that neither overflows nor depends on their order.
class mean_time {
public:
    void add(nanoseconds time) {
        sum_ += time;
        ++count_;
    }

    /// Rounded down, so that means of parts never add up to more than the mean of their wholes.
    [[nodiscard]] nanoseconds value() const {
        return count_ == 0 ? 0 : static_cast<nanoseconds>(sum_ / count_);
    }

    [[nodiscard]] std::int64_t count() const { return count_; }

private:
    __extension__ __int128 sum_ = 0;
    std::int64_t count_ = 0;
};

class mean_parts {
public:
    void add(time_parts const& parts) {
        compute_.add(parts.compute_ns);
        communication_.add(parts.exposed_communication_ns);
        memory_.add(parts.exposed_memory_ns);
    }

    /// Idle time is what the others leave of `whole`. Nothing if nothing was added.
    [[nodiscard]] std::optional<time_parts> within(nanoseconds whole) const {
        if (compute_.count() == 0) {
            return std::nullopt;
        }
        auto const take = [&](mean_time const& part) {
            auto const taken = std::min(part.value(), whole);
            whole -= taken;
            return taken;
        };
        time_parts parts{take(compute_), take(communication_), take(memory_)};
        parts.idle_ns = whole;
        return parts;
    }

private:
    mean_time compute_;
    mean_time communication_;
    mean_time memory_;
};

} // namespace runlens::detail
