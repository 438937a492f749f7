#pragma once

#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/binding/variant_tags.hpp>
#include <runlens/format/detail/type_traits.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <variant>

namespace runlens::detail {

/// True for stored records, such as a run description, which leave out what is absent.
template <class T>
inline constexpr bool omits_absent_fields = false;

template <class T>
void drop_absent_fields(boost::json::value& value, T const& defaults);

template <class T>
void drop_absent_fields_of_new(boost::json::value& value) {
    if constexpr (std::is_default_constructible_v<T>) {
        drop_absent_fields(value, T{});
    }
}

/// The value does not say which alternative it came from, unless it is tagged. An untagged struct
/// has a field that no other alternative has, so the one that has exactly its keys is it. The
/// default alternative is read on top of its default value, and the others on top of a new one.
template <class... Choices>
void drop_absent_fields_of_choices(boost::json::value& value,
                                   std::variant<Choices...> const& defaults) {
    if (!value.is_object()) {
        return;
    }
    constexpr int mappings =
        (int{form_of<Choices>() == form::structure || form_of<Choices>() == form::map} + ...);
    auto const names = tag_names<Choices...>();
    auto const written = value.get_object();
    auto const* const tag = written.if_contains(tag_key<Choices...>());
    std::size_t index = 0;
    auto const visit = [&]<class Choice>(std::type_identity<Choice>) {
        auto const is_field = [](auto const& member) { return has_field<Choice>(member.key()); };
        bool const is_held = tag != nullptr ? *tag == names[index].c_str()
                                            : std::all_of(written.begin(), written.end(), is_field);
        if (mappings == 1 || is_held) {
            if (defaults.index() == index) {
                std::visit([&](auto const& held) { drop_absent_fields(value, held); }, defaults);
            } else {
                drop_absent_fields_of_new<Choice>(value);
            }
        }
        ++index;
    };
    (visit(std::type_identity<Choices>{}), ...);
}

/// Removes from `to_value(T)` each empty optional that is empty in `defaults` too. Reading gives
/// those back, so nothing is lost by leaving them out.
template <class T>
void drop_absent_fields(boost::json::value& value, [[maybe_unused]] T const& defaults) {
    constexpr auto kind = form_of<T>();
    if constexpr (kind == form::optional) {
        if (defaults) {
            drop_absent_fields(value, *defaults);
        } else {
            drop_absent_fields_of_new<typename T::value_type>(value);
        }
    } else if constexpr (kind == form::variant) {
        drop_absent_fields_of_choices(value, defaults);
    } else if constexpr (kind == form::sequence) {
        for (std::size_t i = 0; value.is_array() && i < value.get_array().size(); ++i) {
            drop_absent_fields_of_new<element_of<T const>>(value.get_array()[i]);
        }
    } else if constexpr (kind == form::map) {
        for (std::size_t i = 0; value.is_object() && i < value.get_object().size(); ++i) {
            drop_absent_fields_of_new<typename T::mapped_type>(
                value.get_object().begin()[i].value());
        }
    } else if constexpr (kind == form::structure) {
        for_each_field(defaults, [&]<class Field>(std::string_view name, Field const& field) {
            auto* const member = value.is_object() ? value.get_object().if_contains(name) : nullptr;
            if constexpr (form_of<Field>() == form::optional) {
                if (member != nullptr && member->is_null() && !field) {
                    value.get_object().stable_erase(name);
                    return;
                }
            }
            if (member != nullptr) {
                drop_absent_fields(*member, field);
            }
        });
    }
}

} // namespace runlens::detail
