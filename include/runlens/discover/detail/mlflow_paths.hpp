#pragma once

// The layout of MLflow's `mlruns` folder. A run has a file for each metric and for each parameter.

#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens::detail {

enum class mlflow_part { metric, parameter, other };

struct mlflow_file {
    std::string run_folder{};
    mlflow_part part = mlflow_part::other;
    std::string name{}; ///< Of the metric or the parameter.
};

/// A run's folder is named by its id, unless someone renamed it.
inline bool is_mlflow_run(std::filesystem::path const& folder) {
    constexpr std::size_t id_size = 32;
    auto const name = folder.filename().string();
    if (folder.parent_path().filename() == "models") { // These repeat their runs' metrics.
        return false;
    }
    std::error_code absent;
    return (name.size() == id_size && std::ranges::all_of(name, is_hex_digit)) ||
           (exists(folder / "meta.yaml", absent) && exists(folder / "tags", absent));
}

inline std::optional<mlflow_file> as_mlflow_file(std::string const& file) {
    for (std::size_t start = 0; start < file.size();) {
        auto const end = std::min(file.find('/', start), file.size());
        auto const entry = std::string_view{file}.substr(start, end - start);
        auto const folder = file.substr(0, start == 0 ? 0 : start - 1);
        if (is_any_of(entry, {"metrics", "params", "tags", "meta.yaml"}) && is_mlflow_run(folder)) {
            mlflow_file found{.run_folder = folder,
                              .name = file.substr(std::min(end + 1, file.size()))};
            if (entry == "metrics") {
                found.part = mlflow_part::metric;
            } else if (entry == "params") {
                found.part = mlflow_part::parameter;
            }
            return found;
        }
        start = end + 1;
    }
    return std::nullopt;
}

/// A run that was deleted stays in the store, and so does the experiment that is moved to `.trash`.
inline bool is_deleted_mlflow_run(std::string_view meta_yaml, std::string_view path_in_store) {
    return contains(meta_yaml, "lifecycle_stage: deleted") || contains(path_in_store, ".trash/");
}

} // namespace runlens::detail
