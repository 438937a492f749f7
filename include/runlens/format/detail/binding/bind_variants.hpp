#pragma once

// Chooses a variant's alternative, and reads it.

#include <runlens/format/detail/binding/binder_class.hpp>
#include <runlens/format/detail/binding/variant_tags.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/to_value.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

namespace runlens::detail {

/// Reads into the alternative at `index`: on top of its value if the variant holds it already.
template <std::size_t Index, class... Choices>
void binder::read_alternative(node_ref node, std::string const& path,
                              std::variant<Choices...>& target, std::size_t index) {
    using choice = std::variant_alternative_t<Index, std::variant<Choices...>>;
    if constexpr (Index + 1 < sizeof...(Choices)) {
        if (index != Index) {
            return read_alternative<Index + 1>(node, path, target, index);
        }
    }
    if constexpr (form_of<choice>() != form::custom) {
        if (target.index() == Index) {
            return read(node, path, std::get<Index>(target));
        }
    }
    if (auto made = make<choice>(node, path)) {
        target.template emplace<Index>(std::move(*made));
    }
}

/// False if the node has no tag, or one that may be a key of a mapping.
template <class... Choices>
bool binder::read_tagged(node_ref node, std::string const& path, std::variant<Choices...>& target) {
    constexpr auto key = tag_key<Choices...>();
    constexpr bool takes_any_key =
        ((form_of<Choices>() == form::map || form_of<Choices>() == form::json ||
          form_of<Choices>() == form::custom) ||
         ...);
    auto const tag = find_member(node, key);
    if (!tag || !((form_of<Choices>() == form::structure) || ...)) {
        return false;
    }
    auto names = tag_names<Choices...>();
    auto const named = std::find_if(names.begin(), names.end(), [&](auto const& name) {
        return !name.empty() && to_lower(name) == to_lower(scalar_text(*tag->value));
    });
    if (named != names.end()) {
        tag_ = tag->value;
        read_alternative(node, path, target, static_cast<std::size_t>(named - names.begin()));
    } else if (takes_any_key) {
        return false;
    } else {
        std::erase(names, "");
        mismatch(*tag, path_with_key(path, key), "one of " + joined(names));
    }
    return true;
}

/// The alternative that the node fits best, by the first of these to tell: one that knows every
/// key and takes no number for text; for a mapping or a list, the one that is held; one that
/// needs no conversion, as the double of a `variant<int, double>` for 2.0; the first.
template <class... Choices>
void binder::read_variant(node_ref node, std::string const& path,
                          std::variant<Choices...>& target) {
    if (read_tagged(node, path, target)) {
        return;
    }
    std::optional<std::tuple<bool, bool, bool>> best_merit;
    std::size_t best = 0;
    std::size_t index = 0;
    std::vector<std::string> reasons;
    auto const attempt = [&]<class Choice>(std::type_identity<Choice>) {
        bool const is_held = index == target.index() && node.value->is_structured();
        binder strict{{}, false};
        binder lenient{options_};
        auto made = strict.try_alternative<Choice>(node, path, is_held);
        bool const fits_strictly = made.has_value();
        if (!made) {
            made = lenient.try_alternative<Choice>(node, path, is_held);
        }
        if (!made) {
            reasons.push_back(lenient.first_fault_below(path));
        } else if (std::tuple const merit{fits_strictly, is_held, *made == node.value->kind()};
                   merit > best_merit) {
            best_merit = merit;
            best = index;
        }
        ++index;
    };
    (attempt(std::type_identity<Choices>{}), ...);
    if (best_merit) {
        read_alternative(node, path, target, best);
    } else {
        fault(node, path, "fits no alternative (" + joined(reasons, " | ") + ")");
    }
}

/// The kind of value that the node gives as a `Choice`; nothing if it does not fit. What a held
/// alternative lacks may be in its value, which this does not see.
template <class Choice>
std::optional<boost::json::kind> binder::try_alternative(node_ref node, std::string const& path,
                                                         bool is_held) {
    is_on_unseen_defaults_ = is_held;
    auto const made = make<Choice>(node, path);
    return made ? std::optional{runlens::to_value(*made).kind()} : std::nullopt;
}

inline std::string binder::first_fault_below(std::string const& path) const {
    auto const& [where, message] = faults_.front();
    return where.key_path == path ? message : where.key_path + ": " + message;
}

} // namespace runlens::detail
