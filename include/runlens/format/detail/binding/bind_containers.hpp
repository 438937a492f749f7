#pragma once

// Reads lists, tuples and maps. A file replaces their defaults, and an override changes one item.

#include <runlens/format/detail/binding/binder_class.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <list>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace runlens::detail {

/// For a list that holds only overrides: they change the items that `target` has, or add one.
template <class Item, class Container>
void binder::override_items(node_ref node, std::string const& path, Container& target) {
    // A vector would not do for `bool`, and a deque is slow to compile.
    std::list<Item> items(std::make_move_iterator(target.begin()),
                          std::make_move_iterator(target.end()));
    for (std::size_t i = 0; i < child_count(*node.value); ++i) {
        auto const child = child_at(node, i);
        if (coverage_of(child) == coverage::nothing) {
            continue;
        }
        if (i < items.size()) {
            read(child, path_with_index(path, i),
                 *std::next(items.begin(), static_cast<std::ptrdiff_t>(i)));
        } else if (i > items.size() && !is_on_unseen_defaults_) {
            fault(child, path_with_index(path, i),
                  "no such item in a list of " + std::to_string(items.size()));
        } else if (auto item = make<Item>(child, path_with_index(path, i))) {
            items.push_back(std::move(*item));
        }
    }
    target.clear();
    for (auto& item : items) {
        target.insert(target.end(), std::move(item));
    }
}

template <class Item, class Container>
void binder::read_list(node_ref node, std::string const& path, Container& target) {
    if (!node.value->is_array()) {
        return mismatch(node, path, expectation<Container>());
    }
    if constexpr (std::is_move_assignable_v<Item> && form_of<Container>() != form::map) {
        if (coverage_of(node) == coverage::part) {
            return override_items<Item>(node, path, target);
        }
    }
    target.clear();
    for (std::size_t i = 0; i < child_count(*node.value); ++i) {
        if (auto item = make<Item>(child_at(node, i), path_with_index(path, i))) {
            target.insert(target.end(), std::move(*item));
        }
    }
}

template <class Tuple>
void binder::read_fixed_list(node_ref node, std::string const& path, Tuple& target) {
    constexpr auto size = std::tuple_size_v<Tuple>;
    auto const given = child_count(*node.value);
    bool const may_be_short = coverage_of(node) == coverage::part;
    if (!node.value->is_array() || given > size || (given < size && !may_be_short)) {
        return mismatch(node, path, "a list of " + std::to_string(size));
    }
    std::size_t index = 0;
    auto const read_next = [&](auto& item) {
        if (index < given && coverage_of(child_at(node, index)) != coverage::nothing) {
            read(child_at(node, index), path_with_index(path, index), item);
        }
        ++index;
    };
    if constexpr (iterable<Tuple>) {
        std::for_each(target.begin(), target.end(), read_next);
    } else {
        std::apply([&](auto&... item) { (read_next(item), ...); }, target);
    }
}

/// Keys are text in a document. One that does not bind as text is read as YAML would read it.
template <class Key>
std::optional<Key> binder::make_key(node_ref member, std::string_view text,
                                    std::string const& path) {
    auto name = string_value(text);
    if (!binder{options_}.make<Key>({&name}, {})) {
        name = plain_scalar_value(text);
    }
    return make<Key>({&name, member.notes}, path);
}

template <class Map>
void binder::read_map(node_ref node, std::string const& path, Map& target) {
    using key_type = typename Map::key_type;
    using mapped_type = typename Map::mapped_type;
    if (!node.value->is_object()) {
        return read_list<std::pair<key_type, mapped_type>>(node, path, target);
    }
    bool const keeps_defaults = coverage_of(node) == coverage::part;
    if (!keeps_defaults) {
        target.clear();
    }
    for (std::size_t i = 0; i < child_count(*node.value); ++i) {
        auto const member = child_at(node, i);
        auto const member_path = child_path(path, *node.value, i);
        auto key = make_key<key_type>(member, key_at(*node.value, i), member_path);
        if constexpr (std::is_move_assignable_v<mapped_type>) {
            if (keeps_defaults && key && target.find(*key) != target.end()) {
                read(member, member_path, target.find(*key)->second);
                continue;
            }
        }
        if (auto item = make<mapped_type>(member, member_path); key && item) {
            target.emplace(std::move(*key), std::move(*item));
        }
    }
}

} // namespace runlens::detail
