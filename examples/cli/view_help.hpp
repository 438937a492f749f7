#pragma once

// The help on the views of `trace --show`.

#include <string>

namespace cli {

/// The eight views that answer most questions, and then the names of the others in groups.
std::string help_on_views();

/// A line for each view.
std::string help_on_every_view();

} // namespace cli
