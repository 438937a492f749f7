#pragma once

// The list of a struct's settings that `--help` shows.

#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/binding/field_checks.hpp>
#include <runlens/format/detail/binding/required_fields.hpp>
#include <runlens/format/detail/binding/scalar_binding.hpp>
#include <runlens/format/detail/binding/variant_tags.hpp>
#include <runlens/format/detail/duration_text.hpp>
#include <runlens/format/detail/key_path.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/to_value.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace runlens::detail {

struct setting_help {
    std::string key;
    std::string takes;
    std::string by_default;
};

template <class T>
std::string what_it_takes() {
    constexpr auto kind = form_of<T>();
    if constexpr (kind == form::enumeration) {
        return joined(enumerator_names<T>(), "|");
    } else if constexpr (kind == form::optional) {
        return what_it_takes<typename T::value_type>() + " or null";
    } else {
        switch (kind) {
        case form::boolean:
            return "true|false";
        case form::integer:
            return "integer";
        case form::real:
            return "number";
        case form::character:
        case form::string:
            return "text";
        case form::path:
            return "path";
        case form::duration:
            return "duration";
        case form::sequence:
        case form::tuple:
            return "list";
        case form::map:
        case form::structure:
            return "mapping";
        default:
            return "value";
        }
    }
}

template <class T>
std::string default_text(T const& value) {
    auto text = runlens::to_json(value, {.indent = 0, .non_finite_as_null = true});
    if constexpr (form_of<T>() == form::duration) {
        text += unit_of<T>();
    } else if constexpr (form_of<T>() == form::enumeration || form_of<T>() == form::real) {
        text = scalar_text(runlens::to_value(value));
    }
    return text;
}

class settings_lister {
public:
    /// `note` follows each default.
    template <class T>
    void add(std::string const& key, T const& value, std::string const& note = {}) {
        if constexpr (form_of<T>() == form::structure) {
            add_fields(key, value, note);
        } else if constexpr (form_of<T>() == form::variant) {
            add_alternatives(key, value, note);
        } else {
            rows.push_back({key, what_it_takes<T>(), default_text(value) + note});
        }
    }

    std::vector<setting_help> rows;

private:
    template <class Struct>
    void add_fields(std::string const& key, Struct const& value, std::string const& note) {
        if constexpr (can_write_fields<Struct>) {
            for_each_field(value, [&]<class Field>(std::string_view name, Field const& field) {
                if (is_required<Struct>(name)) {
                    rows.push_back(
                        {path_with_key(key, name), what_it_takes<Field>(), "required" + note});
                } else {
                    add(path_with_key(key, name), field, note);
                }
            });
        }
    }

    template <class... Choices>
    void add_alternatives(std::string const& key, std::variant<Choices...> const& value,
                          std::string const& note) {
        auto const names = tag_names<Choices...>();
        if (names[value.index()].empty()) {
            std::vector const kinds{what_it_takes<Choices>()...};
            rows.push_back({key, joined(kinds, " or "), default_text(value) + note});
            return;
        }
        auto choices = names;
        std::erase(choices, "");
        rows.push_back({path_with_key(key, tag_key<Choices...>()), joined(choices, "|"),
                        names[value.index()] + note});
        std::size_t index = 0;
        auto const add_choice = [&]<class Choice>(std::type_identity<Choice>) {
            auto const of_choice = "  (" + names[index] + ")" + note;
            if (index++ == value.index()) {
                std::visit([&](auto const& held) { this->add(key, held, of_choice); }, value);
            } else if constexpr (form_of<Choice>() == form::structure) {
                add(key, Choice{}, of_choice);
            }
        };
        (add_choice(std::type_identity<Choices>{}), ...);
    }
};

std::string usage_text(char const* program, std::vector<setting_help> const& settings);

template <class Settings>
std::string settings_help(char const* program, Settings const& defaults) {
    settings_lister lister;
    lister.add("", defaults);
    return usage_text(program, lister.rows);
}

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/detail/settings_help.ipp>
#endif
