#pragma once

// What a format cannot hold, or would hold with another meaning.

#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/json/json_writer.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/file_format.hpp>

#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

class loss_finder {
public:
    loss_finder(file_format format, bool allow_loss) : format_{format}, allow_loss_{allow_loss} {}

    /// Throws for what cannot be written at all, and for any loss unless that is allowed.
    std::vector<diagnostic> check(node_ref root) && {
        if (format_ == file_format::toml && !root.value->is_object()) {
            refuse(root, {},
                   "a TOML document must be a mapping, not " + describe_value(*root.value));
        }
        visit(root, {}, false);
        return std::move(found_);
    }

private:
    [[noreturn]] static void refuse(node_ref node, std::string const& path,
                                    std::string const& message) {
        throw error{error_code::unsupported, message, location_of(node.notes, path)};
    }

    void lose(node_ref node, std::string const& path, std::string const& problem,
              char const* remedy) {
        if (!allow_loss_) {
            refuse(node, path, problem + "; nothing is written, as it would be " + remedy);
        }
        found_.push_back({diagnostic_code::value_lost,
                          located(location_of(node.notes, path), problem + "; " + remedy)});
    }

    void visit(node_ref node, std::string const& path, bool in_list) {
        auto const& value = *node.value;
        if (coverage_of(node) == coverage::nothing) {
            throw error{error_code::missing_key, "an override set a later item, but not this one",
                        location_of(node.notes, path)};
        }
        for (std::size_t i = 0; i < child_count(value); ++i) {
            if (value.is_object() && !is_valid_utf8(key_at(value, i))) {
                lose(node, path, "a key is not UTF-8", "written with U+FFFD");
            }
            visit(child_at(node, i), child_path(path, value, i), value.is_array());
        }
        if (value.is_string() && !is_valid_utf8(value.get_string())) {
            lose(node, path, "a string is not UTF-8", "written with U+FFFD");
        }
        if (format_ == file_format::json && is_beyond_json(node)) {
            visit_non_finite(node, path);
        }
        if (format_ == file_format::toml) {
            visit_for_toml(node, path, in_list);
        }
        if (format_ != file_format::yaml && node.notes != nullptr &&
            node.notes->spelled == spelling_kind::ambiguous_yaml) {
            found_.push_back(
                {diagnostic_code::ambiguous_scalar,
                 located(location_of(node.notes, path),
                         "`" + node.notes->spelling + "` is written as " + describe_value(value) +
                             ", though YAML 1.1 loaders such as PyYAML read it otherwise")});
        }
    }

    void visit_non_finite(node_ref node, std::string const& path) {
        auto const text = json_scalar_text(node);
        if (text == "null") {
            lose(node, path, "JSON cannot hold " + scalar_text(*node.value), "written as null");
        } else if (text != typed_number(node)) {
            found_.push_back({diagnostic_code::lenient_json,
                              located(location_of(node.notes, path),
                                      "it is written as " + text +
                                          ", which Python reads but standard JSON lacks")});
        }
    }

    void visit_for_toml(node_ref node, std::string const& path, bool in_list) {
        if (is_long_integer(node) ||
            (node.value->is_uint64() &&
             node.value->get_uint64() > static_cast<std::uint64_t>(INT64_MAX))) {
            refuse(node, path, "TOML cannot hold an integer above 2^63 - 1");
        }
        if (node.value->is_null() && in_list) {
            refuse(node, path,
                   "TOML cannot hold null, and leaving it out would move the items after it");
        }
        if (node.value->is_null()) {
            lose(node, path, "TOML cannot hold null", "left out");
        }
    }

    file_format format_;
    bool allow_loss_;
    std::vector<diagnostic> found_;
};

} // namespace runlens::detail
