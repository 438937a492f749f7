#pragma once

// Holds as much of a series as it takes to leave an abandoned branch out afterwards.

#include <runlens/metrics/detail/restarts.hpp>
#include <runlens/metrics/detail/series_reducer.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace runlens::detail {

struct reduced_series {
    series_reducer figure{};
    std::vector<metric_point> points{};    ///< With `keep_series`.
    std::vector<metric_point> abandoned{}; ///< Likewise.
};

class kept_points {
public:
    /// Every call must have the same options.
    void add(metric_point const& point, metrics_options const& options) {
        constexpr std::size_t block_size = 1024;
        if (options.keep_series) {
            whole_.push_back(point);
            return;
        }
        bool const may_cut = options.resume != resume_policy::keep_all;
        if (!may_cut || options.aggregate != aggregation::median) {
            count(uncut_, point, options);
        }
        if (!may_cut) {
            return;
        }
        if (blocks_.empty() || blocks_.back().size() == block_size) {
            // The last value lies near the end, so for it two blocks take turns.
            if (options.aggregate == aggregation::last && blocks_.size() == 2) {
                std::swap(blocks_.front(), blocks_.back());
                blocks_.back().clear();
                forgotten_ += std::int64_t{block_size};
            } else {
                blocks_.emplace_back();
                blocks_.back().reserve(blocks_.size() > 1 ? block_size : 0);
            }
        }
        blocks_.back().emplace_back(point.step, point.value);
    }

    reduced_series reduce(abandoned_points const& abandoned, metrics_options const& options) && {
        reduced_series result;
        if (options.keep_series) {
            std::size_t kept = 0;
            for (std::size_t i = 0; i < whole_.size(); ++i) {
                auto const point = whole_[i];
                if (abandoned.contains(static_cast<std::int64_t>(i), point.step)) {
                    result.abandoned.push_back(point);
                } else if (count(result.figure, point, options)) {
                    whole_[kept++] = point;
                }
            }
            whole_.resize(kept);
            result.points = std::move(whole_);
        } else if (blocks_.empty() ||
                   (!abandoned.has_any() && options.aggregate != aggregation::median)) {
            result.figure = std::move(uncut_);
        } else {
            auto index = forgotten_;
            for (auto& block : blocks_) {
                for (auto const& [step, value] : std::exchange(block, {})) {
                    if (!abandoned.contains(index++, step)) {
                        count(result.figure, {step, value}, options);
                    }
                }
            }
        }
        return result;
    }

private:
    /// Gives whether the point is past the warm-up.
    static bool count(series_reducer& figure, metric_point const& point,
                      metrics_options const& options) {
        if (point.step < options.warmup_steps) {
            return false;
        }
        figure.add(point, options.aggregate);
        return true;
    }

    std::vector<metric_point> whole_;
    series_reducer uncut_;
    std::vector<std::vector<std::pair<std::int64_t, double>>> blocks_; // Steps and values.
    std::int64_t forgotten_ = 0;
};

} // namespace runlens::detail
