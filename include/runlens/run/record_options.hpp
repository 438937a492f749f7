#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/job/job_options.hpp>

namespace runlens {

struct record_options {
    /// Its `read.strict` and `read.limits` hold for every part, not only for the traces.
    job_options job{};
    analysis_options analysis{};
};

} // namespace runlens
