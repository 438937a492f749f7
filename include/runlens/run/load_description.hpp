#pragma once

#include <runlens/config/config.hpp>
#include <runlens/config/detail/json_config.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/run/run_description.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

namespace runlens {
namespace detail {

/// Throws for a record that a later release wrote, rather than read it in part.
inline void require_known_schema(config const& record, int newest) {
    if (auto const schema = record.get_or("schema", newest); schema > newest) {
        throw error{error_code::unsupported,
                    "it has schema " + std::to_string(schema) + ", and this runlens reads up to " +
                        std::to_string(newest) + "; use a newer one",
                    record.where("schema")};
    }
}

/// Copies the members that `Struct` has no field for into `extra`.
template <class Struct>
void keep_unknown_members(boost::json::value const& source, std::string const& prefix,
                          boost::json::object& extra) {
    for (auto const key : keys_of(source)) {
        if (std::find(field_names<Struct>.begin(), field_names<Struct>.end(), key) ==
            field_names<Struct>.end()) {
            extra[prefix + std::string{key}] = source.at(key);
        }
    }
}

} // namespace detail

/// Reads a description that runlens or Ludwig wrote. Ludwig's `ludwig_version`, `torch_version` and
/// the like go under `frameworks`, and keys that have no field under `extra`.
inline run_description read_description(config const& record) {
    if (!record.contains("runlens_version") && !record.contains("ludwig_version") &&
        !(record.contains("schema") && record.contains("frameworks"))) {
        throw error{error_code::wrong_format,
                    "not a run description: it has no runlens_version or ludwig_version",
                    record.where()};
    }
    detail::require_known_schema(record, description_schema);
    auto run = record.as<run_description>({.allow_unknown_keys = true});
    run.diagnostics.insert(run.diagnostics.end(), record.diagnostics().begin(),
                           record.diagnostics().end());

    boost::json::object unknown;
    detail::keep_unknown_members<run_description>(record.value(), "", unknown);
    detail::keep_unknown_members<compute_description>(
        record.get_or<boost::json::value>("compute", nullptr), "compute.", unknown);
    auto extra =
        run.extra && run.extra->is_object() ? run.extra->get_object() : boost::json::object{};
    for (auto const& [key, value] : unknown) {
        constexpr std::string_view suffix = "_version";
        if (key.ends_with(suffix) && value.is_string()) {
            run.frameworks[key.substr(0, key.size() - suffix.size())] = detail::scalar_text(value);
        } else if (key == "model_definition" && !run.config) { // Ludwig 0.2's names.
            run.config = value;
        } else if (key == "input_data" && value.is_string() && !run.dataset) {
            run.dataset = detail::scalar_text(value);
        } else {
            extra[key] = value;
        }
    }
    if (!extra.empty()) {
        run.extra = boost::json::value(extra);
    }
    return run;
}

/// From a JSON file. For one saved as YAML or TOML, use `read_description(load_config(path))`.
inline run_description load_description(std::filesystem::path const& path,
                                        limits const& bounds = {}) {
    return read_description(detail::load_json(path, bounds));
}

} // namespace runlens
