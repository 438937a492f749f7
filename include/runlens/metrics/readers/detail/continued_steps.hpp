#pragma once

#include <runlens/core/version.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>

namespace runlens::detail {

/// Numbers the steps on from epoch to epoch, in a log that counts them anew in each.
class continued_steps {
public:
    /// No step that is given or returned is further than this from 0.
    static constexpr std::int64_t greatest_step = std::int64_t{1} << 61U;

    std::int64_t step_for(std::int64_t logged, std::optional<double> epoch) {
        if (epoch && std::isfinite(*epoch) && std::floor(*epoch) != epoch_) {
            begin_epoch(std::floor(*epoch), logged);
        }
        greatest_of_epoch_ = std::max(greatest_of_epoch_, logged);
        return std::min(offset_ + logged, greatest_step);
    }

    [[nodiscard]] bool has_continued() const { return !offsets_.empty(); }

private:
    void begin_epoch(double epoch, std::int64_t first_step) {
        if (epoch < epoch_) {
            // A resumed run repeats an earlier epoch.
            offsets_.erase(offsets_.upper_bound(epoch), offsets_.end());
            offset_ = offsets_.empty() ? 0 : offsets_.rbegin()->second;
        } else if (epoch_ && first_step >= 0 && first_step < greatest_of_epoch_) {
            auto const length = greatest_of_epoch_ + (first_step == 0 ? 1 : 0);
            offset_ = offsets_[epoch] = std::min(offset_ + length, greatest_step);
        }
        epoch_ = epoch;
        greatest_of_epoch_ = first_step;
    }

    std::optional<double> epoch_;
    std::int64_t greatest_of_epoch_ = 0;
    std::int64_t offset_ = 0;
    std::map<double, std::int64_t> offsets_; // By epoch.
};

} // namespace runlens::detail
