#pragma once

// A rank that is killed as it writes leaves a file that shows no sign of what it was to hold.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/discover/detail/file_names.hpp>
#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/io/detail/natural_order.hpp>

#include <set>
#include <string>
#include <string_view>

namespace runlens::detail {

inline bool may_be_lost(run_file const& file) {
    return !file.is_left_out && file.skipped != of_another_run && file.identity &&
           file.content() == file_content::none;
}

inline void skip_as_lost(run_folder& folder, run_file& file, file_content content,
                         std::string_view wanted) {
    auto const reason = why_not(file.kind(), wanted);
    file.identity = {file.kind(), content};
    folder.skip_unusable(file, {located({file.path.string()}, reason), reason});
}

/// Reports the files that hold nothing known, and are named like those that hold `content`.
inline void note_lost_siblings(run_folder& folder, file_content content, std::string_view wanted) {
    std::set<std::string> families;
    for (auto const& file : folder.files) {
        if (file.content() == content) {
            families.insert(without_digits(file.path));
        }
    }
    for (auto& file : folder.files) {
        if (may_be_lost(file) && families.contains(without_digits(file.path))) {
            skip_as_lost(folder, file, content, wanted);
        }
    }
}

/// One rank alone may write a snapshot, so the remains of any pickle count as one.
inline void note_lost_snapshots(run_folder& folder) {
    for (auto& file : folder.files) {
        bool const is_named_as_pickle =
            is_any_of(plain_name(file.path).extension().string(), {".pickle", ".pkl"});
        bool const has_no_content = file.kind() == file_kind::empty ||
                                    file.kind() == file_kind::damaged ||
                                    file.kind() == file_kind::lfs_pointer;
        if (may_be_lost(file) &&
            (file.kind() == file_kind::cut_pickle || (is_named_as_pickle && has_no_content))) {
            skip_as_lost(folder, file, file_content::snapshot, "a memory snapshot");
        }
    }
}

} // namespace runlens::detail
