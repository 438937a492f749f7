#pragma once

#include <runlens/format/detail/pickle/pickle_document.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace runlens::detail {

inline std::string_view bytes_of_items(std::span<pickle_value const> items) {
    return {reinterpret_cast<char const*>(items.data()), items.size_bytes()};
}

/// Most containers are filled at once, and get just the room that they need.
RUNLENS_INLINE void pickle_document::make_room(pickle_container& list, std::size_t more) {
    std::size_t const size = list.size;
    if (list.is_growing && size + more <= std::bit_ceil(size)) {
        return;
    }
    list.is_growing = size > 0;
    auto const room = list.is_growing ? std::bit_ceil(size + more) : more;
    auto* const moved = static_cast<pickle_value*>(
        arena_.allocate(room * sizeof(pickle_value), alignof(pickle_value)));
    std::copy_n(list.items, size, moved);
    list.items = moved;
}

RUNLENS_INLINE void pickle_document::append(pickle_value target,
                                            std::span<pickle_value const> more) {
    if (more.empty()) {
        return;
    }
    auto& list = container_to_change(target);
    // Only containers that were already in another can have been in an equal list.
    bool const may_repeat = list.size == 0 && more.back().kind() == pickle_kind::dict &&
                            container(more.back()).is_sealed;
    if (may_repeat) {
        if (auto const found = shared_lists_.find(bytes_of_items(more));
            found != shared_lists_.end()) {
            list = found->second;
            return;
        }
    }
    list.expanded += more.size();
    for (auto const item : more) {
        if (item.is_container()) {
            auto& inner = container_to_change(item);
            inner.is_sealed = true;
            list.expanded += inner.expanded - 1;
            list.depth = std::max(list.depth, static_cast<std::uint16_t>(inner.depth + 1));
        }
    }
    make_room(list, more.size());
    std::ranges::copy(more, list.items + list.size);
    list.size += static_cast<std::uint32_t>(more.size());
    if (may_repeat) {
        shared_lists_.emplace(bytes_of_items({list.items, list.size}), list);
    }
}

} // namespace runlens::detail
