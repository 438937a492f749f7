#pragma once

// PyTorch's caching allocator, on addresses alone.

#include <runlens/memory/detail/allocator_rules.hpp>
#include <runlens/memory/detail/snapshot.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

namespace runlens::detail {

class caching_allocator {
public:
    /// Says where the driver puts a new segment of that size. Nothing lets the allocator choose.
    using placement = std::function<std::optional<std::int64_t>(std::int64_t size)>;

    explicit caching_allocator(allocator_rules rules,
                               std::optional<std::int64_t> capacity = std::nullopt)
        : rules_{rules}, capacity_{capacity} {}

    [[nodiscard]] std::int64_t reserved() const { return reserved_; }

    /// The address of the block; nothing if the capacity does not allow it.
    std::optional<std::int64_t> allocate(std::int64_t requested, std::uint16_t stream,
                                         placement const& place = {}) {
        auto const size = block_size(requested, rules_);
        auto const pool = pool_of(stream, size <= greatest_small_block);
        auto found = find_free(pool, size);
        if (found == spans_.end()) {
            found = grow(pool, size, place);
        }
        if (found == spans_.end()) {
            release_free();
            found = grow(pool, size, place);
        }
        if (found == spans_.end()) {
            return std::nullopt;
        }
        if (should_split(found->second.size, size, rules_)) {
            split(found, size);
        }
        set_state(found, state::used);
        return found->first;
    }

    void free(std::int64_t address) {
        if (auto const found = spans_.find(address);
            found != spans_.end() && found->second.now == state::used) {
            set_state(found, state::free);
            merge_around(found);
        }
    }

    /// Gives back every wholly free segment or page, as `empty_cache` does.
    void release_free() {
        for (auto const& [pool, size, address] : std::set{free_}) {
            auto const span = spans_.find(address);
            if (rules_.is_expandable) {
                unmap_within(span);
            } else if (neighbour(span, -1) == spans_.end() && neighbour(span, 1) == spans_.end()) {
                reserved_ -= size;
                set_state(span, state::used);
                spans_.erase(span);
            }
        }
    }

    /// Adds a segment that was there before the replay. Expandable runs of one pool must come in
    /// order of address, and share their range.
    void adopt_segment(memory_segment const& segment) {
        auto const address = static_cast<std::int64_t>(segment.address);
        auto const pool = pool_of(segment.pool, segment.is_small);
        if (rules_.is_expandable && !ranges_.contains(pool)) {
            add_range(pool, address);
        }
        if (!rules_.is_expandable) {
            add_span(address, {segment.size, address, pool, state::unmapped});
        }
        if (auto const span = carve(address, segment.size, state::unmapped); span != spans_.end()) {
            reserved_ += segment.size;
            set_state(span, state::free);
            merge_around(span);
        }
    }

    /// Marks a block of an adopted segment as used.
    void adopt_block(std::int64_t address, std::int64_t size) {
        if (auto const span = carve(address, size, state::free); span != spans_.end()) {
            set_state(span, state::used);
        }
    }

private:
    enum class state : std::uint8_t { free, used, unmapped };

    struct memory_span {
        std::int64_t size = 0;
        std::int64_t segment = 0; ///< The address of the block's segment.
        int pool = 0;
        state now = state::free;
    };
    using span_map = std::map<std::int64_t, memory_span>;
    using span_at = span_map::iterator;

    static int pool_of(std::uint16_t stream, bool is_small) {
        return 2 * stream + (is_small ? 1 : 0);
    }
    static std::int64_t page_of(int pool) { return page_size(pool % 2 == 1); }

    void index(span_at span, bool adds) {
        auto const& [size, segment, pool, now] = span->second;
        if (now == state::free && adds) {
            free_.emplace(pool, size, span->first);
        } else if (now == state::free) {
            free_.erase({pool, size, span->first});
        } else if (now == state::unmapped && adds) {
            unmapped_.emplace(pool, span->first);
        } else if (now == state::unmapped) {
            unmapped_.erase({pool, span->first});
        }
    }

    void set_state(span_at span, state now) {
        index(span, false);
        span->second.now = now;
        index(span, true);
    }

    void resize(span_at span, std::int64_t size) {
        index(span, false);
        span->second.size = size;
        index(span, true);
    }

    span_at add_span(std::int64_t address, memory_span span) {
        auto const [added, is_new] = spans_.emplace(address, span);
        if (is_new) {
            index(added, true);
        }
        return added;
    }

    /// The span before (-1) or after (1) this one in its segment, or the end.
    span_at neighbour(span_at span, int side) {
        auto const other =
            side < 0 && span == spans_.begin() ? spans_.end() : std::next(span, side);
        return other != spans_.end() && other->second.segment == span->second.segment
                   ? other
                   : spans_.end();
    }

    [[nodiscard]] bool is(span_at span, state now) const {
        return span != spans_.end() && span->second.now == now;
    }

    /// Leaves `size` bytes in the span, and gives the rest.
    span_at split(span_at span, std::int64_t size) {
        auto rest = span->second;
        rest.size -= size;
        resize(span, size);
        return add_span(span->first + size, rest);
    }

    /// Makes those bytes a span of their own, if they lie within one span in that state.
    span_at carve(std::int64_t address, std::int64_t size, state wanted) {
        auto span = spans_.upper_bound(address);
        if (size <= 0 || span == spans_.begin() || !is(--span, wanted) ||
            address + size > span->first + span->second.size) {
            return spans_.end();
        }
        span = span->first < address ? split(span, address - span->first) : span;
        if (size < span->second.size) {
            split(span, size);
        }
        return span;
    }

    span_at merge_around(span_at span) {
        for (int const side : {1, -1}) {
            if (auto const other = neighbour(span, side); is(other, span->second.now)) {
                auto const later = side > 0 ? other : span;
                span = side > 0 ? span : other;
                resize(span, span->second.size + later->second.size);
                index(later, false);
                spans_.erase(later);
            }
        }
        return span;
    }

    /// The smallest block that fits. One that could grow counts as the size that it could reach,
    /// which puts it after the others.
    span_at find_free(int pool, std::int64_t size) {
        auto const span_of = [&](auto entry) {
            bool const is_in_pool = entry != free_.end() && std::get<0>(*entry) == pool;
            return is_in_pool ? spans_.find(std::get<2>(*entry)) : spans_.end();
        };
        auto const reach = [&](span_at span) {
            auto const next = neighbour(span, 1);
            return span->second.size + (is(next, state::unmapped) ? next->second.size : 0);
        };
        auto entry = free_.lower_bound({pool, size, 0});
        auto best = span_of(entry);
        while (rules_.is_expandable && best != spans_.end()) {
            auto const next = span_of(++entry);
            if (next == spans_.end() || reach(next) >= reach(best)) {
                break;
            }
            best = next;
        }
        return best != spans_.end() && may_serve(best->second.size, size, rules_) ? best
                                                                                  : spans_.end();
    }

    bool reserve(std::int64_t size) {
        if (capacity_ && reserved_ + size > *capacity_) {
            return false;
        }
        reserved_ += size;
        return true;
    }

    /// The driver hands out addresses from the top down.
    std::int64_t invent_address(std::int64_t size) { return next_address_ -= size; }

    span_at grow(int pool, std::int64_t block, placement const& place) {
        if (rules_.is_expandable) {
            return map_pages(pool, block);
        }
        auto const size = segment_size(block);
        if (!reserve(size)) {
            return spans_.end();
        }
        auto address = place ? place(size) : std::nullopt;
        address = address && !spans_.contains(*address) ? *address : invent_address(size);
        return add_span(*address, {size, *address, pool});
    }

    void add_range(int pool, std::optional<std::int64_t> recorded) {
        constexpr std::int64_t range_size = std::int64_t{1} << 38U;
        auto const size = rounded_up(range_size, page_of(pool));
        auto const address = recorded ? *recorded : invent_address(size);
        // A recorded range ends where the next begins.
        if (auto const before = spans_.upper_bound(address); before != spans_.begin()) {
            auto const last = std::prev(before);
            resize(last, std::min(last->second.size, address - last->first));
        }
        ranges_.insert(pool);
        add_span(address, {size, address, pool, state::unmapped});
    }

    /// The lowest stretch of free and unmapped spans that is long enough.
    span_at find_room(int pool, std::int64_t size) {
        for (auto gap = unmapped_.lower_bound({pool, 0});
             gap != unmapped_.end() && gap->first == pool; ++gap) {
            auto first = spans_.find(gap->second);
            first = is(neighbour(first, -1), state::free) ? std::prev(first) : first;
            std::int64_t room = 0;
            for (auto span = first; span != spans_.end() && !is(span, state::used) && room < size;
                 span = neighbour(span, 1)) {
                room += span->second.size;
            }
            if (room >= size) {
                return first;
            }
        }
        return spans_.end();
    }

    span_at map_pages(int pool, std::int64_t size) {
        auto span = find_room(pool, size);
        if (span == spans_.end()) {
            add_range(pool, std::nullopt);
            span = find_room(pool, size);
        }
        while (span != spans_.end() && !(is(span, state::free) && span->second.size >= size)) {
            auto const mapped = is(span, state::free) ? span->second.size : 0;
            auto const gap = mapped > 0 ? neighbour(span, 1) : span;
            auto const more = std::min(rounded_up(size - mapped, page_of(pool)), gap->second.size);
            if (!reserve(more)) {
                return spans_.end();
            }
            set_state(carve(gap->first, more, state::unmapped), state::free);
            span = merge_around(gap);
        }
        return span;
    }

    void unmap_within(span_at span) {
        auto const page = page_of(span->second.pool);
        auto const base = span->second.segment;
        auto const from = base + rounded_up(span->first - base, page);
        auto const to = base + (span->first + span->second.size - base) / page * page;
        if (auto const pages = carve(from, to - from, state::free); pages != spans_.end()) {
            reserved_ -= to - from;
            set_state(pages, state::unmapped);
            merge_around(pages);
        }
    }

    allocator_rules rules_;
    std::optional<std::int64_t> capacity_;
    std::int64_t reserved_ = 0;
    std::int64_t next_address_ = std::int64_t{3} << 61U;
    span_map spans_;
    std::set<std::tuple<int, std::int64_t, std::int64_t>> free_; ///< Pool, size and address.
    std::set<std::pair<int, std::int64_t>> unmapped_;            ///< Pool and address.
    std::set<int> ranges_;                                       ///< The pools that have one.
};

} // namespace runlens::detail
