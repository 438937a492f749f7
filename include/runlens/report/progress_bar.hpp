#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/units.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/report/detail/text_parts.hpp>

#include <string>

namespace runlens {

/// One line, without its end: `████······  42%  3/8 files  1.20 GB`.
inline std::string progress_line(job_progress const& state) {
    double const done =
        state.bytes == 0 ? 0
                         : static_cast<double>(state.bytes_done) / static_cast<double>(state.bytes);
    return fmt::format("{} {:3.0f}%  {}/{} files  {}",
                       detail::stacked_bar({{"█", done}, {"·", 1 - done}}, 30), done * 100,
                       state.files_done, state.files, format_bytes(state.bytes_done));
}

} // namespace runlens
