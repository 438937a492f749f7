#pragma once

// Says what a file is. Whoever opens a file first asks here, and hands the answer on.

#include <runlens/core/limits.hpp>
#include <runlens/discover/detail/file_kinds.hpp>
#include <runlens/discover/file_head.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/io/detail/read_window.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// A trace format of the user's, which is tried before those of the table.
struct own_format {
    std::function<bool(file_head const&)> recognises{};
    std::string usual_suffix{};
};

struct file_identity {
    file_kind kind = file_kind::unknown;
    /// That of its kind; or `trace`, for a file that holds nothing known and is named as one.
    file_content content = file_content::none;
    std::size_t own_index = 0; ///< Which of the user's formats, if the kind is `own_format`.
};

/// With no head yet. The path `-` is standard input.
file_head file_at(std::filesystem::path const& path);

/// `bytes` are the file, decompressed. None of them is consumed.
file_head with_head(file_head file, read_window& bytes);

file_identity identify(file_head const& file, read_window& bytes,
                       std::vector<own_format> const& own = {});

/// Opens the file for its head alone.
file_identity identify(std::filesystem::path const& path, decoder decode, limits const& bounds,
                       std::vector<own_format> const& own = {});

kind_row row_of(file_kind kind);

/// A run's folder is expected to hold such a file, so a search for others need not mention it.
bool is_part_of_a_run(file_kind kind);

/// Why a file of this kind is not `wanted`, as in "it is a config, not a trace".
std::string why_not(file_kind kind, std::string_view wanted);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/discover/detail/identify.ipp>
#endif
