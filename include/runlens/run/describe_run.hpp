#pragma once

/// @file
/// Records what is running, and on what:
///
///     runlens::save("out/description.json", runlens::describe_run(argc, argv, settings));

#include <runlens/config/save.hpp>
#include <runlens/core/environment.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/run/description/run_description.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// What only the caller knows.
struct describe_options {
    std::optional<std::int64_t> random_seed{}; ///< Only recorded; seeds nothing.
    /// The path or URL of unsplit data. No dataset is ever opened.
    std::optional<std::string> dataset{};
    /// The path or URL of the split to learn from.
    std::optional<std::string> training_set{};
    std::optional<std::string> validation_set{}; ///< The path or URL of the split to tune on.
    std::optional<std::string> test_set{};       ///< The path or URL of the split that is held out.
    std::optional<boost::json::value> training_set_metadata{}; ///< A path, or the metadata itself.
    /// Empty or `auto` works it out from the extensions; anything else is recorded as it is.
    std::string data_format{};
    /// Versions by name, such as `2.4.0` for `torch`.
    std::map<std::string, std::string> frameworks{};
    /// `query_gpus()`, from device/cuda.hpp.
    std::optional<gpu_inventory> gpus{};
    /// Where to look for the git repository, in order. By default the program's own folder, then
    /// the working one.
    std::vector<std::filesystem::path> source_folders{};
    /// Hides what is plainly a secret in the command, the settings and the paths.
    bool redact_secrets = true;
    environment variables = process_environment(); ///< For the launcher's; never recorded.
};

namespace detail {

run_description describe(std::vector<std::string> const& command,
                         boost::json::value const& settings, describe_options const& options);

} // namespace detail

/// `settings` is a struct, a `config`, or `nullptr` for none. What cannot be found out is left out,
/// with a diagnostic where that is unexpected.
template <class Settings = std::nullptr_t>
run_description describe_run(std::vector<std::string> const& command,
                             Settings const& settings = nullptr,
                             describe_options const& options = {}) {
    return detail::describe(command, runlens::to_value(settings), options);
}

/// Takes the command as `main` gets it.
template <class Settings = std::nullptr_t>
run_description describe_run(int argc, char const* const* argv, Settings const& settings = nullptr,
                             describe_options const& options = {}) {
    return describe_run(std::vector<std::string>{argv, argv + argc}, settings, options);
}

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/describe_run.ipp>
#endif
