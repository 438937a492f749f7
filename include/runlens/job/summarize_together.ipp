#pragma once

#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/detail/digest_together.hpp>
#include <runlens/job/summarize_together.hpp>
#include <runlens/trace/readers/all_readers.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

inline std::optional<trace_summary>
summarize_together(process_team& team, std::vector<std::filesystem::path> const& paths,
                   summary_options options) {
    options.job.readers = all_readers(std::move(options.job.readers));
    detail::decoder const decode = detail::decode_with<decoded_source>;
    auto job = detail::digest_together<detail::no_extra>(
        team, paths, options, decode, [&](auto const& own, std::size_t /*all*/) {
            return detail::digest_files(own, options, decode);
        });
    return job ? std::optional{std::move(job->summary)} : std::nullopt;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
