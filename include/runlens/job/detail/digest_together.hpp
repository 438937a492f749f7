#pragma once

// The first half of pipeline.hpp, with the files dealt out among a team of processes.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/detail/gather_values.hpp>
#include <runlens/job/detail/pipeline.hpp>
#include <runlens/job/detail/trace_files.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

template <class Extra>
struct share_of_job {
    std::size_t files_seen = 0;
    std::vector<std::string> files{};
    digested_files<Extra> outcomes{};
};

/// Each process calls `digest(its files, the count of all)`. Only process 0 gets the job.
template <class Extra, class Digest>
std::optional<summarized_job<Extra>>
digest_together(process_team& team, std::vector<std::filesystem::path> const& paths,
                summary_options const& options, decoder decode, Digest const& digest) {
    std::vector<diagnostic> diagnostics;
    std::vector<candidate_file> files;
    auto shares = gather_values<share_of_job<Extra>>(team, [&] {
        files = files_to_digest(paths, options, decode, diagnostics);
        share_of_job<Extra> share{.files_seen = files.size()};
        std::vector<candidate_file> own;
        for (auto i = team.index(); i < files.size(); i += team.size()) {
            own.push_back(files[i]);
            share.files.push_back(files[i].path.string());
        }
        share.outcomes = digest(own, files.size());
        return share;
    });
    if (!shares) {
        return std::nullopt;
    }
    digested_files<Extra> outcomes;
    for (std::size_t i = 0; i < files.size(); ++i) {
        auto& share = (*shares)[i % team.size()];
        if (share.files_seen != files.size() ||
            share.files[i / team.size()] != files[i].path.string()) {
            throw error{error_code::io,
                        "process " + std::to_string(i % team.size()) +
                            " sees other files than process 0; they need a shared file system"};
        }
        outcomes.push_back(std::move(share.outcomes[i / team.size()]));
    }
    return summarize_outcomes(std::move(outcomes), std::move(diagnostics), paths, options);
}

} // namespace runlens::detail
