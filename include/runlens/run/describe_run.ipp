#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/version.hpp>
#include <runlens/device/launcher.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/run/describe_run.hpp>
#include <runlens/run/description/command_line.hpp>
#include <runlens/run/description/data_format.hpp>
#include <runlens/run/description/detail/storable.hpp>
#include <runlens/run/description/git_state.hpp>
#include <runlens/run/description/redact.hpp>

#include <boost/json/value.hpp>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <vector>

namespace runlens::detail {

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
            run.diagnostics.push_back(
                {diagnostic_code::data_format_unknown,
                 "the name of " + name + " " + shown + " does not tell its format"});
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
            {diagnostic_code::data_formats_differ, "the data formats differ: " + joined(findings)});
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
        run.diagnostics.push_back({diagnostic_code::gpus_unknown, gpus.reason});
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

RUNLENS_INLINE run_description describe(std::vector<std::string> const& command,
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

} // namespace runlens::detail
