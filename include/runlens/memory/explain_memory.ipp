#pragma once

#include <runlens/discover/detail/files_of_content.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/memory/detail/explain_files.hpp>
#include <runlens/memory/explain_memory.hpp>

#include <filesystem>
#include <vector>

namespace runlens {

inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE memory_report explain_memory(std::vector<std::filesystem::path> const& paths,
                                            memory_options const& options) {
    detail::file_search const search{detail::decode_with<decoded_source>, options.limits};
    auto folder = detail::list_unopened(paths, search);
    memory_report report{.devices = detail::explain_snapshots(folder, search, options)};
    if (report.devices.empty()) {
        detail::throw_none_found(paths, folder, "memory snapshot",
                                 "torch.cuda.memory._dump_snapshot writes one");
    }
    report.diagnostics = folder.diagnostics;
    if (options.strict) {
        throw_if_any(report.diagnostics);
    }
    return report;
}

} // namespace RUNLENS_DETAIL_FEATURES

} // namespace runlens
