#pragma once

#include <runlens/core/detail/distributions.hpp>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/policies/policy.hpp>

#include <cmath>
#include <cstdint>

namespace runlens::detail {

/// Nothing throws, and doubles stay doubles, so that every machine gives the same verdict.
using math_policy = boost::math::policies::policy<
    boost::math::policies::domain_error<boost::math::policies::ignore_error>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>,
    boost::math::policies::evaluation_error<boost::math::policies::ignore_error>,
    boost::math::policies::promote_double<false>>;

using student_distribution = boost::math::students_t_distribution<double, math_policy>;

RUNLENS_INLINE double binomial_tail(std::int64_t successes, std::int64_t trials, double p) {
    boost::math::binomial_distribution<double, math_policy> const counts{
        static_cast<double>(trials), p};
    return successes == 0 ? 1 : cdf(complement(counts, static_cast<double>(successes - 1)));
}

RUNLENS_INLINE double student_tail(double t, double degrees_of_freedom) {
    return cdf(complement(student_distribution{degrees_of_freedom}, t));
}

RUNLENS_INLINE double student_point(double chance, double degrees_of_freedom) {
    return quantile(complement(student_distribution{degrees_of_freedom}, chance));
}

RUNLENS_INLINE double fisher_tail(double ratio, double degrees_above, double degrees_below) {
    boost::math::fisher_f_distribution<double, math_policy> const ratios{degrees_above,
                                                                         degrees_below};
    return std::isinf(ratio) ? 0 : cdf(complement(ratios, ratio));
}

} // namespace runlens::detail
