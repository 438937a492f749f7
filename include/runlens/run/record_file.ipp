#pragma once

#include <runlens/config/detail/json_config.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/binding.hpp>
#include <runlens/format/detail/value_forms.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/io/atomic_file.hpp>
#include <runlens/run/description/load_description.hpp>
#include <runlens/run/detail/stored_format.hpp>
#include <runlens/run/record/detail/older_schemas.hpp>
#include <runlens/run/record/detail/record_format.hpp>
#include <runlens/run/record/detail/sound_figures.hpp>
#include <runlens/run/record_file.hpp>

#include <boost/json/value.hpp>

#include <filesystem>
#include <string>
#include <system_error>

namespace runlens {

RUNLENS_INLINE std::string record_json(run_record const& record) {
    auto const stored = detail::in_stored_form(to_value(record), detail::record_format);
    return to_json(stored, {.non_finite_as_null = true, .one_line_from_depth = 3}) + '\n';
}

RUNLENS_INLINE void save_record(std::filesystem::path const& path, run_record const& record) {
    write_file(path, record_json(record));
}

RUNLENS_INLINE run_record read_record(config const& stored) {
    if (stored.get_or<boost::json::value>("kind", nullptr) !=
        detail::string_value(run_record_kind)) {
        throw error{error_code::wrong_format,
                    "not a run record; `runlens report --output` makes one", stored.where()};
    }
    detail::require_known_schema(stored, record_schema);
    auto record = stored.as<run_record>({.allow_unknown_keys = true});
    auto const unknown =
        detail::note_unknown_keys(stored.value(), detail::record_format, stored.where().file);
    record.diagnostics.insert(record.diagnostics.end(), unknown.begin(), unknown.end());
    record.diagnostics.insert(record.diagnostics.end(), stored.diagnostics().begin(),
                              stored.diagnostics().end());
    if (record.profile && !detail::is_sound(*record.profile)) {
        throw error{error_code::wrong_format,
                    "a time or a count is negative, or parts do not add up; make the record again",
                    stored.where("profile")};
    }
    if (record.memory && !detail::is_sound(*record.memory)) {
        throw error{error_code::wrong_format,
                    "the holders do not add up to the peak; make the record again",
                    stored.where("memory")};
    }
    detail::migrate(record);
    return record;
}

RUNLENS_INLINE run_record load_record(std::filesystem::path const& path, limits const& bounds) {
    return read_record(detail::load_json(path, bounds));
}

RUNLENS_INLINE bool is_input_of(run_record const& record, std::filesystem::path const& source,
                                std::filesystem::path const& file) {
    auto const is_file = [&](std::filesystem::path const& other) {
        std::error_code absent;
        return std::filesystem::equivalent(file, other, absent);
    };
    for (auto const& group : record.files) {
        for (auto const& part : group.paths) {
            if (group.role != file_role::skipped && is_file(source / part)) {
                return true;
            }
        }
    }
    return is_file(source);
}

} // namespace runlens
