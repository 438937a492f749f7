#pragma once

// From the dumps of a folder to a verdict.

#include <runlens/discover/detail/find_files.hpp>
#include <runlens/hang/detail/dump.hpp>
#include <runlens/hang/hang_options.hpp>
#include <runlens/hang/hang_results.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

rank_dump read_dump(read_window& bytes, std::string const& name, limits const& bounds,
                    member_lists& members);

/// The dumps must be of different ranks, and in their order.
hang_report judge_dumps(std::vector<rank_dump> dumps, std::optional<std::int64_t> world_size);

/// Nothing if the folder has no usable dump. Marks the files that cannot be used.
std::optional<hang_report> diagnose_dumps(run_folder& folder, file_search const& search,
                                          hang_options const& options);

[[noreturn]] void throw_no_dumps(std::vector<std::filesystem::path> const& paths,
                                 run_folder const& folder);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/hang/detail/diagnose_files.ipp>
#endif
