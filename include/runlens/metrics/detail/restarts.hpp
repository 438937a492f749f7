#pragma once

// Decides where a log was restarted, and so which of its points the run abandoned.

#include <runlens/metrics/metrics_result.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// What the series of one log share. Its time is the number of points written.
struct log_clock {
    std::int64_t now = 0;
    std::int64_t last_turn = 0;  ///< When a series last went back.
    std::int64_t file_start = 0; ///< When the file that is being read began.
};

/// A series went back, and went on from there.
struct restart {
    std::int64_t from_step = 0;
    std::int64_t to_step = 0;
    std::int64_t index = 0; ///< Of the point that went back, in its series.
    std::int64_t time = 0;
    std::int64_t time_before = 0; ///< That of the series' previous point.
    std::int64_t series_start = 0;
    std::uint64_t stride = 0;
    bool is_from_scratch = false;
    bool begins_a_file = false;
    std::optional<double> wall_time{};
};

/// The points of a series before `index`, from `step` on, are abandoned.
struct series_cut {
    std::int64_t index = 0;
    std::int64_t step = 0;
};

/// Follows the steps of one series. It holds nothing for a point that goes forward.
class step_history {
public:
    void add(metric_point const& point, log_clock& clock, resume_policy policy) {
        ++clock.now;
        if (count_ == 0) {
            first_ = furthest_ = point.step;
            start_ = clock.now;
        } else {
            if (point.step <= latest_ || turn_) {
                follow_turn(point, clock, policy);
            } else {
                note_stride(point.step);
            }
            if (time_ < clock.last_turn) {
                gaps_.push_back({count_, time_, clock.now, latest_, point.step});
            }
            is_in_text_order_ =
                is_in_text_order_ && std::to_string(latest_) <= std::to_string(point.step);
        }
        furthest_ = std::max(furthest_, point.step);
        latest_ = point.step;
        time_ = clock.now;
        ++count_;
    }

    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] std::int64_t first_step() const { return first_; }
    [[nodiscard]] std::int64_t latest_step() const { return latest_; }

    /// A last point that goes back is a restart if it repeats a step. But `add_hparams` leaves such
    /// a point at step 0 of an event file. A table that was sorted by another column has none.
    [[nodiscard]] std::vector<restart> restarts(resume_policy policy, bool is_events) const {
        constexpr std::int64_t fewest_turns_of_a_shuffle = 3;
        bool const is_shuffled = turns_ >= fewest_turns_of_a_shuffle && 3 * turns_ >= count_;
        if (policy == resume_policy::drop_abandoned && (is_shuffled || is_in_text_order_)) {
            return {};
        }
        auto all = restarts_;
        if (turn_ && repeats_a_step(turn_->to_step) && !(is_events && turn_->to_step == 0)) {
            all.push_back(*turn_);
        }
        return all;
    }

    /// What the restart of another series abandons of this one, which may be too sparse to show it.
    /// A series may count other steps, so it must have stood within the stretch that is redone.
    [[nodiscard]] std::optional<series_cut> cut_by(restart const& other) const {
        auto const next = std::ranges::lower_bound(gaps_, other.time, {}, &gap::time_after);
        auto const around = next != gaps_.end() ? *next : gap{count_, time_, 0, latest_, latest_};
        bool const stood_there = around.step_before >= other.to_step &&
                                 (around.step_before <= other.from_step ||
                                  distance(other.from_step, around.step_before) <= other.stride);
        bool const is_sparser = count_ == 1 || stride_ > other.stride;
        bool const is_cut = is_sparser && stood_there && around.step_after <= around.step_before &&
                            around.time_before > other.series_start &&
                            around.time_before < other.time;
        return is_cut ? std::optional{series_cut{around.index, other.to_step}} : std::nullopt;
    }

    /// Whether it shows that another series did not restart, but had rows added afterwards, as when
    /// checkpoints are scored: it is denser, passed through that stretch, and never went back.
    [[nodiscard]] bool outlasts(restart const& other) const {
        return restarts_.empty() && !turn_ && count_ > 1 && stride_ < other.stride &&
               first_ <= other.to_step && latest_ >= other.from_step && time_ < other.time &&
               time_ > other.series_start;
    }

    /// Whether it ended before the log began again. A series that went on through earlier such
    /// beginnings shows that they are a counter's cycle, and no new runs.
    [[nodiscard]] bool ended_before(restart const& other) const {
        return time_ > other.series_start && time_ < other.time &&
               (gaps_.empty() || !restarts_.empty());
    }

private:
    /// Two neighbouring points, between which some series of the log went back.
    struct gap {
        std::int64_t index = 0;
        std::int64_t time_before = 0;
        std::int64_t time_after = 0;
        std::int64_t step_before = 0;
        std::int64_t step_after = 0;
    };

    static std::uint64_t distance(std::int64_t low, std::int64_t high) {
        return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    }

    void note_stride(std::int64_t step) {
        if (auto const stride = distance(latest_, step); stride != stride_) {
            stride_ = stride;
            grid_ = std::gcd(grid_, stride);
        }
    }

    [[nodiscard]] bool repeats_a_step(std::int64_t step) const {
        return step >= first_ && grid_ > 0 && distance(first_, step) % grid_ == 0;
    }

    /// A point that goes back is a restart once the next goes on from it, and was merely written
    /// late if the next goes on from the furthest.
    void follow_turn(metric_point const& point, log_clock& clock, resume_policy policy) {
        bool const replaces = policy == resume_policy::replace;
        bool const begins_a_file = time_ <= clock.file_start;
        bool const repeats = point.step == latest_ && !turn_ && (replaces || begins_a_file);
        if (point.step < latest_ || repeats) {
            turn_ = restart{furthest_,     point.step,
                            count_,        clock.now,
                            time_,         start_,
                            stride_,       point.step <= std::max<std::int64_t>(first_, 1),
                            begins_a_file, point.wall_time};
            clock.last_turn = clock.now;
            turns_ += repeats ? 0 : 1;
            is_in_text_order_ = is_in_text_order_ && !repeats;
            if (replaces || repeats) {
                confirm_turn(point.step);
            }
        } else if (turn_ && point.step > furthest_) {
            turn_.reset();
        } else if (turn_ && point.step > latest_) {
            confirm_turn(point.step);
        }
    }

    void confirm_turn(std::int64_t step) {
        if (turn_) {
            restarts_.push_back(*turn_);
            first_ = std::min(first_, turn_->to_step);
        }
        turn_.reset();
        furthest_ = step;
    }

    std::int64_t count_ = 0;
    std::int64_t turns_ = 0;
    std::int64_t first_ = 0;
    std::int64_t latest_ = 0;
    std::int64_t furthest_ = 0;
    std::int64_t start_ = 0;
    std::int64_t time_ = 0;
    std::uint64_t stride_ = 0;
    std::uint64_t grid_ = 0;       // Every step so far is a multiple of this from the first.
    bool is_in_text_order_ = true; // As 10, 100, 20, which is how a shell may sort rows.
    std::optional<restart> turn_;  // A turn that is not yet known to be a restart.
    std::vector<restart> restarts_;
    std::vector<gap> gaps_;
};

/// Each restart of the log once, as the first series to show it has it.
inline std::vector<restart> distinct_restarts(std::vector<restart> of_all_series) {
    std::ranges::sort(of_all_series, {}, &restart::time);
    std::vector<restart> distinct;
    for (auto const& one : of_all_series) {
        if (distinct.empty() || one.time_before > distinct.back().time) {
            distinct.push_back(one);
        }
    }
    return distinct;
}

/// Which points of a series are abandoned.
class abandoned_points {
public:
    explicit abandoned_points(std::vector<series_cut> cuts) : cuts_{std::move(cuts)} {
        std::ranges::sort(cuts_, {}, &series_cut::index);
        for (auto i = cuts_.size(); i > 1; --i) {
            cuts_[i - 2].step = std::min(cuts_[i - 2].step, cuts_[i - 1].step);
        }
    }

    [[nodiscard]] bool has_any() const { return !cuts_.empty(); }

    [[nodiscard]] bool contains(std::int64_t index, std::int64_t step) const {
        auto const next = std::ranges::upper_bound(cuts_, index, {}, &series_cut::index);
        return next != cuts_.end() && step >= next->step;
    }

private:
    std::vector<series_cut> cuts_;
};

} // namespace runlens::detail
