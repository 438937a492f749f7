#pragma once

// How a tracker's database is asked for its runs, in a build that may have no SQLite.

#include <runlens/core/diagnostic.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

struct database_request {
    std::string const& name;
    std::optional<std::filesystem::path> path; ///< A remote file has none.
    byte_source& bytes;
    metrics_options const& options;
    tag_filter const& filter;
    bool only_latest_run = false;
};

using database_log_reader = std::vector<metric_run> (*)(database_request const&,
                                                        std::vector<diagnostic>&);

} // namespace runlens::detail
