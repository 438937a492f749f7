#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/core/path.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/discover/detail/log_places.hpp>
#include <runlens/discover/detail/mlflow_paths.hpp>
#include <runlens/io/detail/read_all.hpp>
#include <runlens/metrics/collect_metrics.hpp>
#include <runlens/metrics/detail/locations.hpp>
#include <runlens/metrics/detail/merge_runs.hpp>
#include <runlens/metrics/detail/resumed_folders.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/readers/detail/log_decoders.hpp>
#include <runlens/metrics/readers/detail/source_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

class metrics_collector {
public:
    metrics_collector(metrics_options options, log_decoders decoders)
        : options_{std::move(options)}, decoders_{decoders} {
        filter_.add(options_.include, options_.exclude);
        result_.aggregate = options_.aggregate;
    }

    metrics_result from_locations(std::vector<std::string> const& locations) && {
        for (auto const& location : locations) {
            auto found = files_at(location, options_, result_.diagnostics);
            drop_deleted_runs(found.files, location);
            auto const runs_before = result_.runs.size();
            auto const diagnostics_before = result_.diagnostics.size();
            add_runs(found.files, found.in_folder ? file_choice::plain_logs : file_choice::named);
            if (result_.runs.size() == runs_before) {
                result_.diagnostics.resize(diagnostics_before);
                add_runs(found.files, file_choice::any_readable);
            }
            require_any(result_.runs.size() > runs_before, location);
        }
        return finish();
    }

    metrics_result from_config(metric_config const& config) && {
        in_run_folder_ = config.use_runtime_generated_gcs_folder;
        auto const profile = config.profile.value_or(profile_config{});
        auto profiles = profile.file_locations;
        if (!config.json_lines && !config.tensorboard_summary && profiles.empty() &&
            !profile.file_location) {
            throw error{error_code::invalid_argument,
                        "the metric config names no json_lines, tensorboard_summary or profile"};
        }
        if (profile.file_location) {
            profiles.push_back(first_profile_at(*profile.file_location));
        }
        if (config.tensorboard_summary) {
            take_aggregation(config.tensorboard_summary->aggregation_strategy);
        }
        if (config.json_lines) {
            result_.runs =
                read_location(config.json_lines->file_location, filter_, format_type::json_lines);
        }
        if (config.json_lines && !profiles.empty() && profiles.size() != result_.runs.size()) {
            throw error{error_code::invalid_argument,
                        "profiles pair with runs by order, but there are " +
                            std::to_string(profiles.size()) + " profiles and " +
                            std::to_string(result_.runs.size()) + " JSON Lines runs"};
        }
        result_.runs.resize(std::max({result_.runs.size(), profiles.size(), std::size_t{1}}));
        if (config.tensorboard_summary) {
            merge_run(result_.runs.front(), read_summary(*config.tensorboard_summary),
                      result_.diagnostics);
        }
        for (std::size_t i = 0; i < profiles.size(); ++i) {
            merge_run(result_.runs[i],
                      read_location(profiles[i], filter_, format_type::profile).front(),
                      result_.diagnostics);
        }
        return finish();
    }

private:
    void take_aggregation(std::optional<aggregation> stated) {
        if (!stated && options_.aggregate == aggregation::last) {
            result_.diagnostics.push_back({diagnostic_code::aggregation_assumed,
                                           "tensorboard_summary has no aggregation_strategy, "
                                           "which XLML requires; `last` is used"});
        }
        options_.aggregate = stated.value_or(options_.aggregate);
        result_.aggregate = options_.aggregate;
    }

    void require_any(bool found, std::string const& location) const {
        if (!found) {
            auto const& skipped = result_.diagnostics;
            throw error{error_code::wrong_format,
                        "no metrics found" +
                            (skipped.empty() ? "" : " (" + skipped.back().message + ")"),
                        {.file = location}};
        }
    }

    /// A deleted run is read only when it is named.
    void drop_deleted_runs(std::vector<std::string>& files, std::string const& location) const {
        auto const root =
            as_folder(is_remote(location) ? location : expand_home(location).string());
        std::set<std::string> deleted;
        for (auto const& file : files) {
            auto const in_mlflow =
                file.ends_with("/meta.yaml") ? as_mlflow_file(file) : std::nullopt;
            if (in_mlflow && in_mlflow->run_folder.size() > root.size() &&
                is_deleted_mlflow_run(read_all(*open_location(file, options_), "config_bytes",
                                               options_.limits.config_bytes, file),
                                      file.substr(root.size()))) {
                deleted.insert(in_mlflow->run_folder + '/');
            }
        }
        std::erase_if(files, [&](std::string const& file) {
            auto const next = deleted.upper_bound(file);
            return next != deleted.begin() && file.starts_with(*std::prev(next));
        });
    }

    void add_runs(std::vector<std::string> const& files, file_choice choice) {
        std::map<std::string, std::vector<std::string>> by_folder;
        for (auto const& file : files) {
            auto const in_mlflow = as_mlflow_file(file);
            if (!in_mlflow || in_mlflow->part != mlflow_part::other) {
                by_folder[run_folder_of(file)].push_back(file);
            }
        }
        std::vector<std::string> paths;
        std::ranges::transform(by_folder, std::back_inserter(paths),
                               [](auto const& entry) { return entry.first; });
        auto const read_one = [&](std::string const& path, extent how_much,
                                  metrics_options const& options, tag_filter const& filter) {
            read_folder folder;
            source_reader reader{options, filter, decoders_, folder.diagnostics};
            if (how_much == extent::heads) {
                reader.only_glance();
            }
            folder.runs = read(reader, by_folder.at(path), choice);
            folder.is_whole = !reader.has_left_some();
            return folder;
        };
        for (auto& [path, folder] : read_folders(paths, options_, filter_, read_one)) {
            std::ranges::move(folder.runs, std::back_inserter(result_.runs));
            std::ranges::move(folder.diagnostics, std::back_inserter(result_.diagnostics));
        }
    }

    static std::vector<metric_run> read(source_reader& reader,
                                        std::vector<std::string> const& files, file_choice choice,
                                        std::optional<format_type> wanted = {}) {
        reader.expect(files);
        for (auto const& file : files) {
            reader.read(file, choice, wanted);
        }
        return reader.finish();
    }

    /// Throws unless the location gives at least one run.
    std::vector<metric_run> read_location(std::string const& written, tag_filter const& filter,
                                          format_type format, bool is_pattern = false) {
        if (written.empty()) {
            throw error{error_code::invalid_argument,
                        "the metric config's " + std::string{enum_name(format).value_or("")} +
                            " has an empty location"};
        }
        found_files found;
        if (is_pattern) {
            found.files = files_matching(written, in_run_folder_, options_, result_.diagnostics);
            found.in_folder = true;
        } else {
            auto const location = resolve_location(written, in_run_folder_, options_);
            found = files_at(location, options_, result_.diagnostics);
        }
        auto const choice = found.in_folder ? file_choice::any_readable : file_choice::named;
        source_reader reader{options_, filter, decoders_, result_.diagnostics};
        auto runs = read(reader, found.files, choice, format);
        require_any(!runs.empty(), written);
        return runs;
    }

    /// Gives a location as a config would write it.
    std::string first_profile_at(std::string const& written) {
        auto const location = resolve_location(written, in_run_folder_, options_);
        auto const found = files_at(location, options_, result_.diagnostics);
        auto const first = std::ranges::find_if(
            found.files, [](std::string const& file) { return file.ends_with("xplane.pb"); });
        if (!found.in_folder || first == found.files.end()) {
            return written;
        }
        return is_remote(*first) ? *first : std::filesystem::absolute(*first).string();
    }

    metric_run read_summary(summary_config const& summary) {
        auto filter = filter_;
        filter.add(summary.include_tag_patterns.value_or(std::vector<std::string>{}),
                   summary.exclude_tag_patterns.value_or(std::vector<std::string>{}));
        auto run =
            std::move(read_location(summary.file_location, filter, format_type::tensorboard_summary,
                                    summary.use_regex_file_location)
                          .front());
        auto const folder = run_folder_of(run.sources.front().location);
        for (auto const& source : run.sources) {
            if (run_folder_of(source.location) != folder) {
                result_.diagnostics.push_back(
                    {diagnostic_code::folders_joined,
                     "event files of " + folder + " and " + run_folder_of(source.location) +
                         " are read as one run, so tags that they share are mixed"});
                break;
            }
        }
        return run;
    }

    metrics_result finish() {
        if (options_.strict) {
            throw_if_any(result_.diagnostics);
        }
        return std::move(result_);
    }

    metrics_options options_;
    log_decoders decoders_;
    tag_filter filter_;
    bool in_run_folder_ = false;
    metrics_result result_;
};

} // namespace detail

inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE metrics_result collect_metrics(std::vector<std::string> const& locations,
                                              metrics_options const& options) {
    return detail::metrics_collector{options, detail::built_log_decoders()}.from_locations(
        locations);
}

RUNLENS_INLINE metrics_result run_metric_config(metric_config const& config,
                                                metrics_options const& options) {
    return detail::metrics_collector{options, detail::built_log_decoders()}.from_config(config);
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
