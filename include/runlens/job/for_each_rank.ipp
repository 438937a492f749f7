#pragma once

#include <runlens/core/path.hpp>
#include <runlens/job/detail/held_traces.hpp>
#include <runlens/job/for_each_rank.hpp>
#include <runlens/job/job_result.hpp>
#include <runlens/job/map_traces.hpp>
#include <runlens/trace/read_trace.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE std::vector<diagnostic>
for_each_rank(std::vector<std::filesystem::path> const& paths,
              std::function<void(std::int64_t rank, trace source)> const& visit,
              job_options const& options, std::set<std::int64_t> const& ranks) {
    struct first_reading {
        std::size_t process = 0;
        std::shared_ptr<trace> kept{}; // A lone file need not be read again, and a pipe cannot be.
    };
    std::error_code ignored;
    bool const is_one_file = paths.size() == 1 && !std::filesystem::is_directory(
                                                      detail::expand_home(paths.front()), ignored);
    auto const remember = [is_one_file](trace& source) {
        std::error_code absent;
        if (!is_one_file &&
            std::filesystem::is_regular_file(detail::expand_home(source.source), absent)) {
            return first_reading{source.process};
        }
        return first_reading{source.process, detail::take_trace(source)};
    };
    auto job = map_traces(paths, remember, options);
    detail::keep_ranks(job, ranks);
    for (auto const& [rank, origin, file, first, capture] : job.ranks) {
        visit(rank, first.kept
                        ? std::move(*first.kept)
                        : detail::process_of(read_traces(file, options.read, options.readers),
                                             first.process, file));
    }
    return std::move(job.diagnostics);
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
