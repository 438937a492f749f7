#pragma once

#include <runlens/discover/detail/find_files.hpp>
#include <runlens/discover/path_content.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>

#include <filesystem>
#include <utility>

namespace runlens {

inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE path_content content_at(std::filesystem::path const& path, limits const& bounds) {
    using detail::file_content;
    auto folder = detail::find_files(path, {detail::decode_with<decoded_source>, bounds});
    auto found = path_content::nothing;
    for (auto const& [part, alone] : {std::pair{file_content::trace, path_content::traces},
                                      {file_content::snapshot, path_content::snapshots},
                                      {file_content::dump, path_content::dumps},
                                      {file_content::log, path_content::logs},
                                      {file_content::config, path_content::config},
                                      {file_content::rank_table, path_content::rank_table},
                                      {file_content::description, path_content::description}}) {
        if (!folder.holding(part).empty()) {
            found = found == path_content::nothing ? alone : path_content::run;
        }
    }
    bool const has_record = !folder.holding(file_content::record).empty();
    return found == path_content::nothing && has_record ? path_content::record : found;
}

} // namespace RUNLENS_DETAIL_FEATURES

} // namespace runlens
