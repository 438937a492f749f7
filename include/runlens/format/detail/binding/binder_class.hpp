#pragma once

// The binder, with how it reads single values. Include binder.hpp, which has the rest.

#include <runlens/format/binding.hpp>
#include <runlens/format/detail/binding/field_checks.hpp>
#include <runlens/format/detail/binding/scalar_binding.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/format/detail/value_forms.hpp>
#include <runlens/format/representation.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace runlens::detail {

class binder {
public:
    explicit binder(bind_options options, bool takes_numbers_as_text = true)
        : options_{options}, takes_numbers_as_text_{takes_numbers_as_text} {}

    /// Throws a `binding_error` if there is any fault.
    template <class T>
    T bind(node_ref node, std::string const& path) && {
        auto result = make<T>(node, path);
        if (!result) {
            throw binding_error{std::move(faults_)};
        }
        return std::move(*result);
    }

private:
    void fault(node_ref node, std::string const& path, std::string message) {
        faults_.push_back({location_of(node.notes, path), std::move(message)});
    }

    void mismatch(node_ref node, std::string const& path, std::string const& expected,
                  char const* hint = "") {
        fault(node, path, "expected " + expected + ", found " + describe_value(*node.value) + hint);
    }

    /// A new value; nothing if that found a fault.
    template <class T>
    std::optional<T> make(node_ref node, std::string const& path) {
        if constexpr (form_of<T>() == form::custom) {
            using stored = std::decay_t<decltype(representation<T>::to(std::declval<T const&>()))>;
            static_assert(
                requires(stored form) { representation<T>::from(form); },
                "to read this type, give runlens::representation<T> a static `from`");
            try {
                auto const held = make<stored>(node, path);
                return held ? std::optional<T>{representation<T>::from(*held)} : std::nullopt;
            } catch (std::exception const& refusal) {
                fault(node, path, refusal.what());
                return std::nullopt;
            }
        } else {
            auto const faults_before = faults_.size();
            T object{};
            read(node, path, object);
            return faults_.size() == faults_before
                       ? std::optional<T>{std::in_place, std::move(object)}
                       : std::nullopt;
        }
    }

    /// Changes what the node gives, and leaves the rest of `target` as its defaults.
    template <class T>
    void read(node_ref node, std::string const& path, T& target) {
        constexpr auto kind = form_of<T>();
        static_assert(kind != form::unsupported,
                      "runlens cannot read this type: make it a plain struct (public fields, no "
                      "constructors) or an enum class, or specialise runlens::representation<T>");
        if constexpr (kind == form::custom) {
            read_custom(node, path, target);
        } else if constexpr (kind == form::json) {
            read_json(node, path, target);
        } else if constexpr (kind == form::optional) {
            read_optional(node, path, target);
        } else if constexpr (kind == form::variant) {
            read_variant(node, path, target);
        } else if constexpr (kind == form::map) {
            read_map(node, path, target);
        } else if constexpr ((kind == form::sequence || kind == form::tuple) &&
                             requires { std::tuple_size<T>::value; }) {
            read_fixed_list(node, path, target);
        } else if constexpr (kind == form::sequence) {
            read_list<typename T::value_type>(node, path, target);
        } else if constexpr (kind == form::structure) {
            if constexpr (can_read_fields<T>) {
                read_structure(node, path, target);
            }
        } else if constexpr (kind != form::unsupported) {
            read_scalar(node, path, target);
        }
    }

    template <class T>
    void read_custom(node_ref node, std::string const& path, T& target) {
        if (coverage_of(node) != coverage::part) {
            if (auto made = make<T>(node, path)) {
                target = std::move(*made);
            }
            return;
        }
        std::decay_t<decltype(representation<T>::to(target))> stored =
            representation<T>::to(target);
        read(node, path, stored);
        try {
            target = representation<T>::from(stored);
        } catch (std::exception const& refusal) {
            fault(node, path, refusal.what());
        }
    }

    /// A number or a truth value as it was typed, if that is known.
    static std::optional<std::string> typed_text(node_ref node);

    template <class T>
    void read_scalar(node_ref node, std::string const& path, T& target) {
        constexpr bool wants_text = form_of<T>() == form::string || form_of<T>() == form::path;
        auto scalar = scalar_from<T>(*node.value);
        if (!scalar && wants_text && takes_numbers_as_text_) {
            if (auto const text = typed_text(node)) {
                scalar = scalar_from<T>(string_value(*text));
            }
        }
        if (scalar) {
            target = std::move(*scalar);
            return;
        }
        bool const needs_quotes = wants_text && (node.value->is_number() || node.value->is_bool());
        mismatch(node, path, expectation<T>(), needs_quotes ? "; put it in quotes" : "");
    }

    static void read_json(node_ref node, std::string const& path, boost::json::value& target);

    void read_json(node_ref node, std::string const& path, boost::json::object& target);

    void read_json(node_ref node, std::string const& path, boost::json::array& target);

    template <class T>
    void read_optional(node_ref node, std::string const& path, std::optional<T>& target) {
        if (node.value->is_null()) {
            target.reset();
        } else if (target) {
            read(node, path, *target);
        } else {
            target = make<T>(node, path);
        }
    }

    // bind_variants.hpp defines these.
    template <std::size_t Index = 0, class... Choices>
    void read_alternative(node_ref node, std::string const& path, std::variant<Choices...>& target,
                          std::size_t index);
    template <class... Choices>
    bool read_tagged(node_ref node, std::string const& path, std::variant<Choices...>& target);
    template <class... Choices>
    void read_variant(node_ref node, std::string const& path, std::variant<Choices...>& target);
    template <class Choice>
    std::optional<boost::json::kind> try_alternative(node_ref node, std::string const& path,
                                                     bool is_held);
    [[nodiscard]] std::string first_fault_below(std::string const& path) const;

    // bind_containers.hpp defines these.
    template <class Item, class Container>
    void override_items(node_ref node, std::string const& path, Container& target);
    template <class Item, class Container>
    void read_list(node_ref node, std::string const& path, Container& target);
    template <class Tuple>
    void read_fixed_list(node_ref node, std::string const& path, Tuple& target);
    template <class Key>
    std::optional<Key> make_key(node_ref member, std::string_view text, std::string const& path);
    template <class Map>
    void read_map(node_ref node, std::string const& path, Map& target);

    // bind_structs.hpp defines these.
    template <class Struct>
    void read_structure(node_ref node, std::string const& path, Struct& target);
    template <class Struct>
    void read_field(node_ref member, std::string_view key, std::string const& path, Struct& target);
    template <class T>
    void check_required(node_ref node, std::string const& path, T const& target);
    template <class Struct, class Field>
    static bool lacks_required_value(std::string_view name, Field const& field);

    bind_options options_;
    bool takes_numbers_as_text_;
    bool is_on_unseen_defaults_ = false;
    boost::json::value const* tag_ = nullptr; // That of the variant being read, which is no field.
    std::vector<binding_fault> faults_;
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/binding/binder_class.ipp>
#endif
