#pragma once

#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/detail/digest_together.hpp>
#include <runlens/job/selection.hpp>
#include <runlens/replay/detail/replay_reading.hpp>
#include <runlens/replay/replay_together.hpp>
#include <runlens/trace/readers/all_readers.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

inline std::optional<replay_graph> replay_together(process_team& team,
                                                   std::vector<std::filesystem::path> const& paths,
                                                   summary_options options) {
    detail::require_whole_steps(options, "a replay");
    options.job.readers = all_readers(std::move(options.job.readers));
    detail::decoder const decode = detail::decode_with<decoded_source>;
    auto job = detail::digest_together<detail::replay_digest>(
        team, paths, options, decode, [&](auto const& own, std::size_t all) {
            return detail::digest_graphs(own, all, options, decode);
        });
    if (!job) {
        return std::nullopt;
    }
    return replay_graph{detail::join_graphs(std::move(*job), options)};
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
