#pragma once

#include <runlens/metrics/detail/exact_sum.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <optional>
#include <vector>

namespace runlens::detail {

/// Reduces the points of one metric to its value. Every call must name the same aggregation.
class series_reducer {
public:
    void add(metric_point const& point, aggregation how) {
        if (!last_ || point.step >= last_->step) {
            last_ = point;
        }
        if (!std::isfinite(point.value)) {
            ++non_finite;
        } else if (how == aggregation::average) {
            if (!sum_) {
                sum_.emplace();
            }
            sum_->add(point.value);
            ++finite_;
        } else if (how == aggregation::median) {
            values_.push_back(point.value);
        }
    }

    /// The result may be NaN or infinite for `last`. Nothing if no point counts.
    std::optional<double> result(aggregation how) {
        if (how == aggregation::last) {
            return last_ ? std::optional{last_->value} : std::nullopt;
        }
        if (how == aggregation::average) {
            return sum_ ? std::optional{sum_->divided_by(finite_)} : std::nullopt;
        }
        if (values_.empty()) {
            return std::nullopt;
        }
        auto const middle = values_.begin() + std::ssize(values_) / 2;
        std::nth_element(values_.begin(), middle, values_.end());
        return values_.size() % 2 == 1
                   ? *middle
                   : std::midpoint(*std::max_element(values_.begin(), middle), *middle);
    }

    std::int64_t non_finite = 0;

private:
    std::optional<metric_point> last_;
    std::optional<exact_sum> sum_;
    std::int64_t finite_ = 0;
    std::vector<double> values_;
};

} // namespace runlens::detail
