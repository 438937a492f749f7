#pragma once

/// @file
/// It records what is running, and on what:
///
///     runlens::save("out/description.json", runlens::describe_run(argc, argv, settings));

#include <runlens/config/save.hpp>
#include <runlens/core/environment.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/device/launcher.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/run/description/command_line.hpp>
#include <runlens/run/description/data_format.hpp>
#include <runlens/run/description/git_state.hpp>
#include <runlens/run/description/redact.hpp>
#include <runlens/run/description/run_description.hpp>

#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <vector>

namespace runlens {

/// What only the caller knows.
struct describe_options {
    std::optional<std::int64_t> random_seed{}; ///< It is only recorded, and seeds nothing.
    /// It is the path or URL of unsplit data. No dataset is ever opened.
    std::optional<std::string> dataset{};
    /// It is the path or URL of the split to learn from.
    std::optional<std::string> training_set{};
    std::optional<std::string> validation_set{}; ///< It is that of the split to tune on.
    std::optional<std::string> test_set{};       ///< It is that of the split that is held out.
    std::optional<boost::json::value> training_set_metadata{}; ///< A path, or the metadata itself.
    /// Empty or `auto` works it out from the extensions; anything else is recorded as it is.
    std::string data_format{};
    /// They map a name to its version, such as `torch` to `2.4.0`.
    std::map<std::string, std::string> frameworks{};
    /// `query_gpus()`, from device/cuda.hpp.
    std::optional<gpu_inventory> gpus{};
    /// Where to look for the git repository, in order. By default the program's own folder, then
    /// the working one.
    std::vector<std::filesystem::path> source_folders{};
    /// It hides what is plainly a secret in the command, the settings and the paths.
    bool redact_secrets = true;
    environment variables = process_environment(); ///< For the launcher's; never recorded.
};

namespace detail {

inline std::optional<std::string> host_name() {
    std::array<char, 256> name{};
    return ::gethostname(name.data(), name.size() - 1) == 0 ? std::optional{printable(name.data())}
                                                            : std::nullopt;
}

inline void describe_source(run_description& run, std::vector<std::filesystem::path> folders) {
    constexpr std::size_t hash_length = 12;
    if (std::error_code ignored; folders.empty()) {
        folders = {std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path(),
                   std::filesystem::current_path(ignored)};
    }
    for (auto const& folder : folders) {
        if (auto const state = folder.empty() ? std::nullopt : find_git_state(folder)) {
            run.commit_hash = state->commit.substr(0, hash_length);
            run.commit_dirty = state->dirty;
            run.repository = printable(state->root.string());
            return;
        }
    }
}

inline void describe_data(run_description& run, describe_options const& options) {
    std::set<std::string> formats;
    std::vector<std::string> findings;
    bool const is_given = !options.data_format.empty() && options.data_format != "auto";
    auto const record = [&](std::string const& name,
                            std::optional<std::string> const& path) -> std::optional<std::string> {
        if (!path) {
            return std::nullopt;
        }
        auto shown = printable(options.redact_secrets ? redact_arguments({*path}).front() : *path);
        if (auto const format = data_format_of(*path)) {
            formats.insert(*format);
            findings.push_back(name + " " + shown + " is " + *format);
        } else if (!is_given) {
            run.diagnostics.push_back({"data_format_unknown", "the name of " + name + " " + shown +
                                                                  " does not tell its format"});
        }
        return shown;
    };
    run.dataset = record("dataset", options.dataset);
    run.training_set = record("training_set", options.training_set);
    run.validation_set = record("validation_set", options.validation_set);
    run.test_set = record("test_set", options.test_set);

    if (is_given) {
        run.data_format = options.data_format;
    } else if (formats.size() == 1) {
        run.data_format = *formats.begin();
    } else if (formats.size() > 1) {
        run.diagnostics.push_back(
            {"data_formats_differ", "the data formats differ: " + joined(findings)});
    }
}

inline void describe_compute(run_description& run, describe_options const& options) {
    auto const launch = detect_launch(options.variables);
    run.diagnostics.insert(run.diagnostics.end(), launch.diagnostics.begin(),
                           launch.diagnostics.end());
    auto& compute = run.compute;
    compute.num_nodes = launch.num_nodes;
    compute.world_size = launch.launcher == launcher_kind::none ? std::nullopt : launch.world_size;

    auto const gpus = options.gpus.value_or(gpu_inventory{});
    if (gpus.status == gpu_status::driver_too_old || gpus.status == gpu_status::failed) {
        run.diagnostics.push_back({"gpus_unknown", gpus.reason});
    }
    if (gpus.devices.empty()) {
        return;
    }
    compute.gpus_per_node = std::ssize(gpus.devices);
    compute.cuda_driver_version = gpus.driver_version;
    compute.cuda_runtime_version = gpus.runtime_version;
    if (!gpus.arch_list.empty()) {
        compute.arch_list = gpus.arch_list;
        compute.gencode_flags = gencode_flags(gpus.arch_list);
    }
    auto& devices = compute.devices.emplace();
    for (auto const& device : gpus.devices) {
        devices[device.id] = {device.name, device.compute_capability, device};
    }
}

/// A training job must not fail over its description, so what JSON cannot hold becomes text.
inline void make_storable(boost::json::value& value, std::string const& path,
                          std::vector<diagnostic>& diagnostics) {
    if ((value.is_double() && !std::isfinite(value.get_double())) ||
        (value.is_string() && !is_valid_utf8(value.get_string()))) {
        value = printable(scalar_text(value));
        diagnostics.push_back({"value_lost", path + ": JSON cannot hold it, so it is recorded as " +
                                                 describe_value(value)});
    }
    for (std::size_t i = 0; i < child_count(value); ++i) {
        make_storable(value.is_object() ? value.get_object().begin()[i].value()
                                        : value.get_array()[i],
                      child_path(path, value, i), diagnostics);
    }
}

inline run_description describe(std::vector<std::string> const& command,
                                boost::json::value const& settings,
                                describe_options const& options) {
    run_description run{.runlens_version = std::string{library_version},
                        .random_seed = options.random_seed,
                        .frameworks = options.frameworks,
                        .host = host_name()};
#if defined(__clang__)
    run.compiler = "clang " + std::string{trim(__clang_version__)};
#elif defined(__GNUC__)
    run.compiler = "g++ " __VERSION__;
#endif
    if (!command.empty()) {
        run.command = quote_command(options.redact_secrets ? redact_arguments(command) : command);
    }
    for (auto& [name, version] : run.frameworks) { // A version may be the URL of a repository.
        version = options.redact_secrets ? redact_text(version) : version;
    }
    auto const record = [&](char const* name, boost::json::value const& tree) {
        auto stored = options.redact_secrets ? redact_tree(tree) : tree;
        make_storable(stored, name, run.diagnostics);
        return stored.is_null() ? std::nullopt : std::optional{stored};
    };
    run.config = record("config", settings);
    run.training_set_metadata =
        record("training_set_metadata", options.training_set_metadata.value_or(nullptr));
    describe_source(run, options.source_folders);
    describe_data(run, options);
    describe_compute(run, options);
    return run;
}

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
