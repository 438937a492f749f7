#pragma once

// The signs of records, of a run's settings, and of files that hold nothing readable.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/json_head.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/discover/detail/own_marks.hpp>
#include <runlens/discover/detail/signs/clues.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace runlens::detail {

/// A record names its kind. A program that sorts keys may move that past the head, so a text that
/// opens with one of the keys before `kind` is searched further.
inline bool is_record(file_clues const& clues) {
    if (!clues.text.starts_with('{')) {
        return false;
    }
    auto const has_mark = [mark = '"' + std::string{record_mark} + '"'](std::string_view text) {
        // A plain search would stop at each of a trace's many quotes.
        return std::search(text.begin(), text.end(),
                           std::boyer_moore_horspool_searcher(mark.begin(), mark.end())) !=
               text.end();
    };
    bool const may_be_sorted =
        opens_with_key(clues, {"config", "description", "diagnostics", "dimensions", "files"});
    while (!has_mark(clues.bytes.view())) {
        if (!may_be_sorted || clues.bytes.view().size() > limits{}.config_bytes ||
            !clues.bytes.extend()) {
            return false;
        }
    }
    return true;
}

inline bool is_yaml_or_toml(file_clues const& clues) {
    return is_any_of(clues.extension, {".yaml", ".yml", ".toml"});
}

inline bool is_description(file_clues const& clues) {
    if (clues.stem == "description") {
        return is_yaml_or_toml(clues) || may_be_json(clues);
    }
    if (is_yaml_or_toml(clues)) { // Ludwig's configs have a `ludwig_version` too.
        return contains_any_of(clues.text, {"\nrunlens_version:", "\nrunlens_version ="});
    }
    return may_be_json(clues) && has_key(clues.text, {"runlens_version", "ludwig_version"});
}

inline bool is_rank_table(file_clues const& clues) {
    return may_be_json(clues) &&
           (has_key(clues.text, {"server_list", "group_list", "rank_list"}) ||
            (opens_with_key(clues, {"status"}) && contains(clues.text, "\"initializing\"")) ||
            contains_any_of(clues.stem, {"hccl", "rank_table", "ranktable"}));
}

inline bool is_config(file_clues const& clues) {
    if (is_yaml_or_toml(clues)) {
        return !starts_with_any_of(clues.name.string(),
                                   {".", "pyproject", "environment.", "conda", "docker-compose"});
    }
    return may_be_json(clues) && !contains(clues.stem, "tokenizer") &&
           (contains_any_of(clues.stem,
                            {"config", "hparams", "hyperparameters", "params", "args"}) ||
            has_key(clues.text,
                    {"train_batch_size", "train_micro_batch_size_per_gpu", "parallel_config"}));
}

inline bool is_lfs_pointer(file_clues const& clues) {
    return clues.text.starts_with("version https://git-lfs");
}

inline bool is_archive(file_clues const& clues) {
    constexpr std::size_t tar_magic_at = 257;
    std::string_view const head = clues.file.head;
    return starts_with_any_of(head, {"PK\3\4", "BZh", "\3757zXZ"}) ||
           head.substr(std::min(head.size(), tar_magic_at)).starts_with("ustar");
}

inline bool is_damaged(file_clues const& clues) {
    return clues.bytes.source_ended() && clues.bytes.fault();
}

inline bool is_empty_file(file_clues const& clues) {
    return clues.file.head.empty();
}

} // namespace runlens::detail
