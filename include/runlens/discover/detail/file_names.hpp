#pragma once

// Files' names, as the signs of their kinds see them.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>

#include <algorithm>
#include <filesystem>

namespace runlens::detail {

/// In lower case, and without a suffix for compression or rotation.
inline std::filesystem::path plain_name(std::filesystem::path const& file) {
    std::filesystem::path const name = to_lower(file.filename().string());
    auto const plain = is_any_of(name.extension().string(), {".gz", ".zst"}) ? name.stem() : name;
    bool const was_rotated = plain.stem().has_extension() &&
                             plain.extension().string().size() <= 3 &&
                             consists_of(plain.extension().string(), ".0123456789");
    return was_rotated ? plain.stem() : plain;
}

inline bool has_word(std::filesystem::path const& name, word_list wanted) {
    return std::ranges::any_of(words_of_name(name.stem().string()),
                               [&](auto const& word) { return is_any_of(word, wanted); });
}

inline bool is_named_as_log(std::filesystem::path const& name) {
    return has_word(name, {"metric", "metrics", "log", "logs", "result", "results", "events",
                           "progress", "history"});
}

inline bool is_named_as_table(std::filesystem::path const& name) {
    return is_any_of(name.extension().string(), {".csv", ".tsv", ".tab"});
}

/// For what cannot be opened. A folder has no extension.
inline bool is_named_as_data(std::filesystem::path const& path) {
    auto const name = plain_name(path);
    return contains(name.string(), "tfevents") ||
           is_any_of(name.extension().string(), {"", ".json", ".jsonl", ".ndjson", ".csv", ".tsv",
                                                 ".db", ".sqlite", ".pb", ".wandb"});
}

} // namespace runlens::detail
