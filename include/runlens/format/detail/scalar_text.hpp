#pragma once

// A scalar of the value tree as text.

#include <runlens/core/detail/build_mode.hpp>

#include <boost/json/value.hpp>

#include <string>

namespace runlens::detail {

/// A scalar as people write it: a string without quotes, and nothing for null.
std::string scalar_text(boost::json::value const& value);

void append_scalar(std::string& out, boost::json::value const& value);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/scalar_text.ipp>
#endif
