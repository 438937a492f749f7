#pragma once

#include <runlens/format/detail/binding/binder_class.hpp>
#include <runlens/format/detail/scalar_text.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>

namespace runlens::detail {

RUNLENS_INLINE std::optional<std::string> binder::typed_text(node_ref node) {
    if (node.notes != nullptr && !node.notes->spelling.empty()) {
        return node.notes->spelling;
    }
    bool const is_integer = node.value->is_int64() || node.value->is_uint64();
    return is_integer ? std::optional{scalar_text(*node.value)} : std::nullopt;
}

RUNLENS_INLINE void binder::read_json(node_ref node, std::string const& path,
                                      boost::json::value& target) {
    if (coverage_of(node) != coverage::part || node.value->kind() != target.kind()) {
        target = *node.value;
        return;
    }
    for (std::size_t i = 0; i < child_count(*node.value); ++i) {
        if (target.is_object()) {
            read_json(child_at(node, i), path, target.get_object()[key_at(*node.value, i)]);
        } else if (coverage_of(child_at(node, i)) != coverage::nothing) {
            auto& items = target.get_array();
            items.resize(std::max(items.size(), i + 1));
            read_json(child_at(node, i), path, items[i]);
        }
    }
}

RUNLENS_INLINE void binder::read_json(node_ref node, std::string const& path,
                                      boost::json::object& target) {
    if (node.value->is_object()) {
        boost::json::value whole = std::move(target);
        read_json(node, path, whole);
        target = std::move(whole.get_object());
    } else {
        mismatch(node, path, "a mapping");
    }
}

RUNLENS_INLINE void binder::read_json(node_ref node, std::string const& path,
                                      boost::json::array& target) {
    if (node.value->is_array()) {
        boost::json::value whole = std::move(target);
        read_json(node, path, whole);
        target = std::move(whole.get_array());
    } else {
        mismatch(node, path, "a list");
    }
}

} // namespace runlens::detail
