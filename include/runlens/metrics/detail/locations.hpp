#pragma once

// From the locations that users write, local or remote, to files.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/environment.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/path.hpp>
#include <runlens/io/detail/refused_request.hpp>
#include <runlens/io/list_files.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

namespace runlens::detail {

inline bool is_remote(std::string const& location) {
    return contains(location, "://");
}

inline remote_storage const& storage_for(std::string const& location,
                                         metrics_options const& options) {
    if (!options.remote) {
        throw error{error_code::unsupported,
                    "remote locations need libcurl: build with it, and set metrics_options::remote "
                    "to a gcs_storage",
                    {.file = location}};
    }
    return *options.remote;
}

inline std::unique_ptr<byte_source> open_location(std::string const& location,
                                                  metrics_options const& options) {
    if (is_remote(location)) {
        return storage_for(location, options).open(location);
    }
    return std::make_unique<file_source>(location);
}

inline std::string as_folder(std::string const& location) {
    return location.empty() || location.ends_with('/') ? location : location + '/';
}

struct found_files {
    std::vector<std::string> files;
    bool in_folder = false; ///< The files were not named, so they may be anything.
};

/// The file at `location`, or all below it.
inline found_files files_at(std::string const& location, metrics_options const& options,
                            std::vector<diagnostic>& diagnostics) {
    if (is_remote(location)) {
        std::vector<std::string> urls;
        try {
            urls = storage_for(location, options).list(location);
        } catch (refused_request const&) {
            // A caller who may not list the bucket may still read the one object.
        }
        bool const is_object = std::find(urls.begin(), urls.end(), location) != urls.end();
        std::erase_if(urls, [&](auto const& url) { return !url.starts_with(as_folder(location)); });
        return is_object || urls.empty() ? found_files{{location}} : found_files{urls, true};
    }
    if (std::error_code ignored;
        location == "-" || !std::filesystem::is_directory(expand_home(location), ignored)) {
        return {{location}};
    }
    auto const listing = list_files(location);
    diagnostics.insert(diagnostics.end(), listing.diagnostics.begin(), listing.diagnostics.end());
    return {{listing.files.begin(), listing.files.end()}, true};
}

inline std::string expand_variables(std::string text, metrics_options const& options) {
    for (auto open = text.find("${"); open != std::string::npos; open = text.find("${", open)) {
        auto const name = text.substr(open + 2, text.find('}', open) - open - 2);
        if (!is_any_of(name, {"GCS_OUTPUT", "BASE_OUTPUT_PATH"})) {
            throw error{error_code::invalid_argument,
                        "only ${GCS_OUTPUT} and ${BASE_OUTPUT_PATH} are expanded, not ${" + name +
                            "}"};
        }
        auto value = options.variables.contains(name) ? options.variables.at(name)
                                                      : process_environment()[name];
        if (value.empty()) {
            throw error{error_code::invalid_argument,
                        "the metric config needs ${" + name + "}, which is not set"};
        }
        auto const size = name.size() + std::string_view{"${}"}.size();
        if (value.ends_with('/') && text.compare(std::min(open + size, text.size()), 1, "/") == 0) {
            value.pop_back(); // In a bucket, `a//b` is not `a/b`.
        }
        text.replace(open, size, value);
        open += value.size();
    }
    return text;
}

/// An absolute location stands alone, even in a run's folder.
inline std::string resolve_location(std::string const& written, bool in_run_folder,
                                    metrics_options const& options) {
    auto location = expand_variables(written, options);
    if (!in_run_folder || is_remote(location) || location.starts_with('/') ||
        written.starts_with("${")) {
        return location;
    }
    return as_folder(expand_variables("${GCS_OUTPUT}", options)) + location;
}

/// Every file that the pattern matches from its start. The folders before the first special
/// character are taken literally, and are what is listed.
inline std::vector<std::string> files_matching(std::string const& pattern, bool in_run_folder,
                                               metrics_options const& options,
                                               std::vector<diagnostic>& diagnostics) {
    // A variable's `$` and `{` are not special, so the search starts after the last variable.
    auto const literal_from =
        contains(pattern, "${") ? pattern.find('}', pattern.rfind("${")) + 1 : 0;
    auto const slash = pattern.rfind('/', pattern.find_first_of("*+?[({|\\^$", literal_from));
    auto const split = std::max(literal_from, slash == std::string::npos ? 0 : slash + 1);
    auto folder = as_folder(resolve_location(pattern.substr(0, split), in_run_folder, options));
    if (!is_remote(folder)) {
        folder = as_folder(expand_home(folder.empty() ? "." : folder).string());
    }

    start_pattern const rest{pattern.substr(split)};
    auto found = files_at(folder, options, diagnostics);
    std::erase_if(found.files, [&](auto const& file) {
        return !found.in_folder || !rest.matches(std::string_view{file}.substr(folder.size()));
    });
    if (found.files.empty()) {
        throw error{
            error_code::io, "no file matches '" + pattern.substr(split) + "'", {.file = folder}};
    }
    return found.files;
}

} // namespace runlens::detail
