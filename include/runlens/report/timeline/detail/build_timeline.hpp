#pragma once

// The timeline of a run's page: a few ranks on one clock, and the moments that its remarks link to.

#include <runlens/run/record/detail/timeline_sources.hpp>
#include <runlens/run/record/run_profile.hpp>

#include <boost/json/object.hpp>

namespace runlens::detail {

/// Some rank must be shown.
boost::json::object build_timeline(timeline_sources const& sources, run_profile const& profile);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/timeline/detail/build_timeline.ipp>
#endif
