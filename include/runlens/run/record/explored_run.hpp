#pragma once

/// @file
/// `explore_run` hands its result to `to_html` in this form.

#include <runlens/run/record/run_record.hpp>

#include <memory>

namespace runlens {
namespace detail {

struct timeline_sources;

} // namespace detail

/// A record, with the detail that its page can show and that is too large to store.
struct explored_run {
    run_record record{}; ///< What `record_run` gives for the same path.
    /// The traces of the few ranks that the page shows. Null if the run has no trace files.
    std::shared_ptr<detail::timeline_sources const> timeline{};
};

} // namespace runlens
