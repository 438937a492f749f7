#pragma once

#include <runlens/config/load.hpp>
#include <runlens/discover/detail/files_of_content.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/metrics/readers/detail/log_decoders.hpp>
#include <runlens/run/explain_hang.hpp>
#include <runlens/run/record/detail/read_dumps.hpp>
#include <runlens/run/record/detail/read_settings.hpp>

#include <filesystem>
#include <utility>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE hang_report explain_hang(std::vector<std::filesystem::path> const& paths,
                                        hang_options const& options) {
    using detail::file_content;
    record_options reading;
    reading.job.threads = options.threads;
    reading.job.read.limits = options.limits;
    detail::file_search const search{detail::decode_with<decoded_source>, options.limits};
    detail::run_reading run{reading, detail::built_log_decoders(), parse_config,
                            detail::list_unopened(paths, search)};
    for (auto& file : run.folder.files) {
        auto const extension = detail::plain_name(file.path).extension().string();
        if (!file.identity && detail::is_any_of(extension, {".json", ".yaml", ".yml", ".toml"})) {
            run.folder.try_reading(file, [&] {
                auto const found = detail::identify(file.path, search.decode, search.bounds);
                bool const is_of_no_use = found.content == file_content::none ||
                                          found.content == file_content::trace ||
                                          found.content == file_content::log;
                // Left unidentified, a named file gets the reader's word on what it is.
                file.identity =
                    file.was_named && is_of_no_use ? std::nullopt : std::optional{found};
            });
        }
    }
    auto const registry = detail::read_settings(run);
    detail::settle_world(run.record);
    detail::read_hang(run, registry, options.world_size);
    if (!run.record.hang) {
        detail::throw_no_dumps(paths, run.folder);
    }
    auto report = std::move(*run.record.hang);
    report.diagnostics = run.record.diagnostics;
    report.diagnostics.insert(report.diagnostics.end(), run.folder.diagnostics.begin(),
                              run.folder.diagnostics.end());
    if (options.strict) {
        throw_if_any(report.diagnostics);
    }
    return report;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
