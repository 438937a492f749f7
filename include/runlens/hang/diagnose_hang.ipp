#pragma once

#include <runlens/discover/detail/files_of_content.hpp>
#include <runlens/hang/detail/diagnose_files.hpp>
#include <runlens/hang/diagnose_hang.hpp>
#include <runlens/io/decoded_source.hpp>

#include <filesystem>
#include <utility>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE hang_report diagnose_hang(std::vector<std::filesystem::path> const& paths,
                                         hang_options const& options) {
    detail::file_search const search{detail::decode_with<decoded_source>, options.limits};
    auto folder = detail::list_unopened(paths, search);
    auto report = detail::diagnose_dumps(folder, search, options);
    if (!report) {
        detail::throw_no_dumps(paths, folder);
    }
    report->diagnostics = folder.diagnostics;
    if (options.strict) {
        throw_if_any(report->diagnostics);
    }
    return std::move(*report);
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
