#pragma once

// Tells a log from the other files of a run's folder, by its first bytes and by the usual names.

#include <runlens/core/detail/ascii.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace runlens::detail {

enum class log_kind {
    none,
    own_output,      ///< What runlens printed or saved, which may look like a log.
    beside_database, ///< SQLite's write-ahead log or its index, which are read with the database.
    events,
    wandb,
    mlflow,
    mlflow_database,
    json_lines,
    csv,
    trainer_state, ///< Hugging Face's, which holds its log so far.
    json_document,
};

inline constexpr std::string_view wandb_magic = ":W&B\xE1\xBE";

/// In lower case, and without a suffix for compression.
std::filesystem::path plain_name(std::filesystem::path const& file);

bool has_word(std::filesystem::path const& name, word_list wanted);

bool is_named_as_table(std::filesystem::path const& name);

log_kind kind_of_log(std::string_view head, std::string const& file);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/metrics/readers/detail/log_kind.ipp>
#endif
