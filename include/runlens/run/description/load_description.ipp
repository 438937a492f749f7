#pragma once

#include <runlens/config/detail/json_config.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/binding.hpp>
#include <runlens/run/description/detail/description_format.hpp>
#include <runlens/run/description/detail/foreign_keys.hpp>
#include <runlens/run/description/load_description.hpp>
#include <runlens/run/detail/stored_format.hpp>

#include <filesystem>
#include <string>

namespace runlens {
namespace detail {

RUNLENS_INLINE void require_known_schema(config const& record, int newest) {
    if (auto const schema = record.get_or("schema", newest); schema > newest) {
        throw error{error_code::unsupported,
                    "it has schema " + std::to_string(schema) + ", and this runlens reads up to " +
                        std::to_string(newest) + "; use a newer one",
                    record.where("schema")};
    }
}

} // namespace detail

RUNLENS_INLINE run_description read_description(config const& record) {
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
    if (record.contains("runlens_version")) {
        auto const unknown = detail::note_unknown_keys(record.value(), detail::description_format,
                                                       record.where().file);
        run.diagnostics.insert(run.diagnostics.end(), unknown.begin(), unknown.end());
    }
    detail::keep_foreign_keys(run, record);
    return run;
}

RUNLENS_INLINE run_description load_description(std::filesystem::path const& path,
                                                limits const& bounds) {
    return read_description(detail::load_json(path, bounds));
}

} // namespace runlens
