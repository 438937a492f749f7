#pragma once

/// @file
/// `explore_run` hands its result to `to_html` in this form.

#include <runlens/run/record/run_record.hpp>

#include <boost/json/value.hpp>

namespace runlens {

/// A record, with the detail that its page can show and that is too large to store.
struct explored_run {
    run_record record{}; ///< It is what `record_run` gives for the same path.
    /// Null if the run has no trace files. It is for `to_html`, and its form is no part of the
    /// interface.
    boost::json::value timeline{};
};

} // namespace runlens
