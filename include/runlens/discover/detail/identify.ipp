#pragma once

#include <runlens/core/path.hpp>
#include <runlens/discover/detail/identify.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/file_errors.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE file_head file_at(std::filesystem::path const& path) {
    if (path == "-") {
        return {input_name(path)};
    }
    return {input_name(path), expand_home(path)};
}

RUNLENS_INLINE file_head with_head(file_head file, read_window& bytes) {
    file.head = bytes.peek(file_head::head_bytes).substr(0, file_head::head_bytes);
    return file;
}

RUNLENS_INLINE file_identity identify(file_head const& file, read_window& bytes,
                                      std::vector<own_format> const& own) {
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (own[i].recognises && own[i].recognises(file)) {
            return {file_kind::own_format, file_content::trace, i};
        }
    }
    file_clues const clues{file, bytes};
    auto const* const found =
        std::ranges::find_if(file_kinds, [&](auto const& row) { return row.sign(clues); });
    auto const row = found == file_kinds.end() ? kind_row{} : *found;
    auto const is_named_so = [&](auto const& format) {
        return !format.usual_suffix.empty() && clues.name.native().ends_with(format.usual_suffix);
    };
    bool const is_lost_trace =
        row.content == file_content::none &&
        (std::ranges::any_of(file_kinds, is_named_so) || std::ranges::any_of(own, is_named_so));
    return {row.kind, is_lost_trace ? file_content::trace : row.content};
}

RUNLENS_INLINE file_identity identify(std::filesystem::path const& path, decoder decode,
                                      limits const& bounds, std::vector<own_format> const& own) {
    file_source raw{path};
    auto const text = decode(raw, input_name(path), bounds);
    read_window bytes{*text, file_head::head_bytes};
    return identify(with_head(file_at(path), bytes), bytes, own);
}

RUNLENS_INLINE kind_row row_of(file_kind kind) {
    auto const* const row = std::ranges::find(file_kinds, kind, &kind_row::kind);
    return row == file_kinds.end() ? kind_row{} : *row;
}

RUNLENS_INLINE bool is_part_of_a_run(file_kind kind) {
    return row_of(kind).content != file_content::none || kind == file_kind::own_output ||
           kind == file_kind::beside_database;
}

RUNLENS_INLINE std::string why_not(file_kind kind, std::string_view wanted) {
    auto const row = row_of(kind);
    auto const text = "it is " + std::string{row.called};
    return row.content == file_content::none ? text : text + ", not " + std::string{wanted};
}

} // namespace runlens::detail
