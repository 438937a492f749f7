#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/detail/gather_values.hpp>
#include <runlens/job/detail/pipeline.hpp>
#include <runlens/job/detail/trace_files.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/summarize_together.hpp>
#include <runlens/trace/readers/all_readers.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

struct share_of_job {
    std::size_t files_seen = 0;
    std::vector<std::string> files{};
    digested_files<no_extra> outcomes{};
};

} // namespace detail

inline namespace RUNLENS_DETAIL_FEATURES {

inline std::optional<trace_summary>
summarize_together(process_team& team, std::vector<std::filesystem::path> const& paths,
                   summary_options options) {
    options.job.readers = all_readers(std::move(options.job.readers));
    std::vector<diagnostic> diagnostics;
    std::vector<detail::candidate_file> files;
    auto shares = detail::gather_values<detail::share_of_job>(team, [&] {
        files = detail::files_to_digest(paths, options, detail::decode_with<decoded_source>,
                                        diagnostics);
        detail::share_of_job share{.files_seen = files.size()};
        std::vector<detail::candidate_file> own;
        for (auto i = team.index(); i < files.size(); i += team.size()) {
            own.push_back(files[i]);
            share.files.push_back(printable(files[i].path.string()));
        }
        share.outcomes = detail::digest_files(own, options, detail::decode_with<decoded_source>);
        return share;
    });
    if (!shares) {
        return std::nullopt;
    }
    detail::digested_files<detail::no_extra> outcomes;
    for (std::size_t i = 0; i < files.size(); ++i) {
        auto& share = (*shares)[i % team.size()];
        if (share.files_seen != files.size() ||
            share.files[i / team.size()] != printable(files[i].path.string())) {
            throw error{error_code::io,
                        "process " + std::to_string(i % team.size()) +
                            " sees other files than process 0; they need a shared file system"};
        }
        outcomes.push_back(std::move(share.outcomes[i / team.size()]));
    }
    return detail::summarize_outcomes(std::move(outcomes), std::move(diagnostics), paths, options)
        .summary;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
