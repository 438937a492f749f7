#pragma once

// Reads the fields of a struct, and checks that the required ones were given.

#include <runlens/core/detail/suggest.hpp>
#include <runlens/format/detail/binding/binder_class.hpp>
#include <runlens/format/detail/binding/required_fields.hpp>
#include <runlens/format/to_value.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

namespace runlens::detail {

template <class Struct>
void binder::read_structure(node_ref node, std::string const& path, Struct& target) {
    // A YAML section that is left empty reads as null, and keeps all of its defaults.
    if (!node.value->is_object() && !node.value->is_null()) {
        return mismatch(node, path, "a mapping");
    }
    auto const* const tag = tag_;
    for (std::size_t i = 0; i < child_count(*node.value); ++i) {
        if (child_at(node, i).value != tag) {
            read_field(child_at(node, i), key_at(*node.value, i), path, target);
        }
    }
    if (!is_on_unseen_defaults_) {
        check_required(node, path, target);
    }
}

template <class Struct>
void binder::read_field(node_ref member, std::string_view key, std::string const& path,
                        Struct& target) {
    auto const member_path = path_with_key(path, key);
    for_each_field(target, [&](std::string_view name, auto& field) {
        if (name == key) {
            read(member, member_path, field);
        }
    });
    if (!has_field<Struct>(key) && !options_.allow_unknown_keys) {
        auto const hint = did_you_mean(key, field_names<Struct>);
        fault(member, member_path,
              "unknown key" +
                  (hint.empty() ? "; the keys are " + joined(field_names<Struct>) : hint));
    }
}

/// Looks at what `node` left out of `target`, at any depth.
template <class T>
void binder::check_required(node_ref node, std::string const& path, T const& target) {
    if constexpr (form_of<T>() == form::variant) {
        std::visit([&](auto const& held) { check_required(node, path, held); }, target);
    } else if constexpr (form_of<T>() == form::structure) {
        for_each_field(target, [&](std::string_view name, auto const& field) {
            if (find_member(node, name)) {
                return;
            }
            if (lacks_required_value<T>(name, field)) {
                fault(node, path_with_key(path, name), "it is required, and was not given");
            }
            using field_type = std::remove_cvref_t<decltype(field)>;
            if constexpr (form_of<field_type>() == form::structure ||
                          form_of<field_type>() == form::variant) {
                boost::json::value const absent;
                check_required({&absent, node.notes}, path_with_key(path, name), field);
            }
        });
    }
}

/// An initialiser in the struct around it may have given the field a value.
template <class Struct, class Field>
bool binder::lacks_required_value(std::string_view name, Field const& field) {
    if constexpr (has_required_fields<Struct>) {
        return is_required<Struct>(name) &&
               runlens::to_value(field) == runlens::to_value(Struct{}).at(name);
    } else {
        return false;
    }
}

} // namespace runlens::detail
