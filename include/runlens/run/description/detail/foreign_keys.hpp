#pragma once

// The keys of a description that `run_description` has no field for, such as Ludwig's own.

#include <runlens/config/config.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/run/description/run_description.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace runlens::detail {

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

/// Gives each a place in `run`, so that nothing is lost.
inline void keep_foreign_keys(run_description& run, config const& record) {
    boost::json::object unknown;
    keep_unknown_members<run_description>(record.value(), "", unknown);
    keep_unknown_members<compute_description>(record.get_or<boost::json::value>("compute", nullptr),
                                              "compute.", unknown);
    auto extra =
        run.extra && run.extra->is_object() ? run.extra->get_object() : boost::json::object{};
    for (auto const& [key, value] : unknown) {
        constexpr std::string_view suffix = "_version";
        if (key.ends_with(suffix) && value.is_string()) {
            run.frameworks[key.substr(0, key.size() - suffix.size())] = scalar_text(value);
        } else if (key == "model_definition" && !run.config) { // Ludwig 0.2's names.
            run.config = value;
        } else if (key == "input_data" && value.is_string() && !run.dataset) {
            run.dataset = scalar_text(value);
        } else {
            extra[key] = value;
        }
    }
    if (!extra.empty()) {
        run.extra = boost::json::value(extra);
    }
}

} // namespace runlens::detail
