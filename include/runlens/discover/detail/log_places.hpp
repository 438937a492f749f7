#pragma once

// Which run a log's file belongs to, by its path.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/discover/detail/mlflow_paths.hpp>
#include <runlens/discover/detail/rank_names.hpp>
#include <runlens/io/detail/natural_order.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The folder whose run a file belongs to. Profiles lie in `RUN/plugins/profile/SESSION/`, and
/// wandb's summary in `RUN/files/`.
inline std::string run_folder_of(std::string const& file) {
    if (auto const in_mlflow = as_mlflow_file(file)) {
        return in_mlflow->run_folder;
    }
    return file.substr(0, std::min({file.rfind("/plugins/profile/"), file.rfind("/files/wandb-"),
                                    file.rfind('/')}));
}

/// The files of one log have the same key: their paths differ only in dates, and in digits that are
/// no rank's or seed's.
using log_key = std::pair<std::string, std::vector<std::optional<std::int64_t>>>;

inline log_key log_key_of(std::filesystem::path const& path) {
    auto const name = to_lower(path.string());
    return {without_digits(with_dates_as_numbers(path)),
            {rank_in_name(name), coordinate_in_name(name, "seed"), coordinate_in_name(name, "fold"),
             coordinate_in_name(name, "trial")}};
}

} // namespace runlens::detail
