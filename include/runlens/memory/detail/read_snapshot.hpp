#pragma once

// Reads the dict that `torch.cuda.memory._snapshot` gives, from any release of PyTorch.

#include <runlens/format/detail/pickle/pickle_reader.hpp>
#include <runlens/memory/detail/snapshot.hpp>
#include <runlens/memory/detail/stack_spellings.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

class snapshot_reader {
public:
    snapshot_reader(pickle_document const& document, std::string const& name)
        : document_{&document}, name_{&name} {}

    memory_snapshot read() {
        auto const root = document_->root;
        // Before it had events, a snapshot was the list of segments.
        auto const segments = root.kind() == pickle_kind::list ? root : member(root, "segments");
        if (segments.kind() != pickle_kind::list) {
            refuse("it is a pickle of other data, not a memory snapshot");
        }
        for (auto const segment : document_->items(segments)) {
            read_segment(segment);
        }
        bool has_events = false;
        auto const traces = document_->items(member(root, "device_traces"));
        for (std::size_t i = 0; i < traces.size(); ++i) {
            if (auto const events = document_->items(traces[i]); !events.empty()) {
                read_events(static_cast<std::int64_t>(i), events);
                has_events = true;
            }
        }
        for (auto& [number, device] : devices_) {
            auto const place = static_cast<std::size_t>(number);
            if (!has_events ||
                (place < traces.size() && !document_->items(traces[place]).empty())) {
                device.device = number;
                snapshot_.devices.push_back(std::move(device));
            }
        }
        if (snapshot_.devices.empty()) {
            refuse("the snapshot is empty: the process had allocated nothing on a device");
        }
        auto const settings = member(root, "allocator_settings");
        if (auto const size = document_->integer(member(settings, "max_split_size")); size > 0) {
            snapshot_.max_split_size = size;
        }
        return std::move(snapshot_);
    }

private:
    /// The stream, and the two numbers of a private pool.
    using pool_name = std::array<std::int64_t, 3>;

    [[noreturn]] void refuse(std::string const& reason) const {
        throw error{error_code::wrong_format, reason, {.file = *name_}};
    }

    [[nodiscard]] pickle_value member(pickle_value dict, std::string_view name) const {
        return document_->member(dict, name);
    }

    [[nodiscard]] std::int64_t number_or_0(pickle_value dict, pickle_value key) const {
        return document_->integer(document_->member(dict, key)).value_or(0);
    }

    /// Sizes are bounded, one by one and together, so that no sum of them overflows.
    std::int64_t checked_size(pickle_value value) {
        constexpr std::int64_t most = std::int64_t{1} << 61U;
        auto const size = document_->integer(value);
        if (!size || *size < 0 || *size > most - total_size_) {
            refuse("a size in the snapshot is missing, negative or beyond any device");
        }
        total_size_ += *size;
        return *size;
    }

    std::uint16_t pool_number(pool_name const& name) {
        if (pools_.size() > std::numeric_limits<std::uint16_t>::max()) {
            refuse("the snapshot has over 65,535 streams and pools");
        }
        return pools_.try_emplace(name, static_cast<std::uint16_t>(pools_.size())).first->second;
    }

    std::uint32_t stack_number(pickle_value list) {
        auto const items = document_->items(list);
        if (items.empty()) {
            return 0;
        }
        auto const [place, is_new] = stacks_by_items_.try_emplace(items.data());
        if (is_new) {
            place->second = number_new_stack(frames_in(*document_, list));
        }
        return place->second;
    }

    /// Old files share no frames, so equal stacks are known by their Python lines.
    std::uint32_t number_new_stack(std::vector<stack_frame> const& frames) {
        auto facts = facts_of_stack(frames);
        std::string lines;
        for (auto const& frame : frames) {
            if (is_python(frame)) {
                lines += fmt::format("{}:{}\n", frame.file, frame.line);
            }
        }
        auto const [stack, is_new] = stacks_by_lines_.try_emplace(
            {std::move(lines), facts.phase}, static_cast<std::uint32_t>(snapshot_.stacks.size()));
        if (is_new) {
            auto const [site, is_new_site] = sites_.try_emplace(
                site_of_stack(frames), static_cast<std::uint32_t>(snapshot_.sites.size()));
            if (is_new_site) {
                snapshot_.sites.push_back(site->first);
            }
            facts.site = site->second;
            snapshot_.stacks.push_back(facts);
        }
        return stack->second;
    }

    void read_segment(pickle_value segment) {
        auto& device = devices_[number_or_0(segment, document_->key("device"))];
        pool_name pool{number_or_0(segment, stream_)};
        auto const id = document_->items(member(segment, "segment_pool_id"));
        for (std::size_t i = 0; i < std::min<std::size_t>(id.size(), 2); ++i) {
            pool.at(i + 1) = document_->integer(id[i]).value_or(0);
        }
        memory_segment const whole{
            static_cast<std::uint64_t>(number_or_0(segment, document_->key("address"))),
            checked_size(member(segment, "total_size")), pool_number(pool),
            document_->text(member(segment, "segment_type")) == "small"};
        device.segments.push_back(whole);
        device.is_expandable |= number_or_0(segment, document_->key("is_expandable")) != 0;
        if (pool[1] != 0 || pool[2] != 0) {
            private_segments_[whole.address] = whole;
        }
        auto address = whole.address;
        for (auto const block : document_->items(member(segment, "blocks"))) {
            address = static_cast<std::uint64_t>(document_->integer(member(block, "address"))
                                                     .value_or(static_cast<std::int64_t>(address)));
            auto const size = checked_size(document_->member(block, size_));
            if (document_->text(member(block, "state")).starts_with("active")) {
                device.blocks.push_back(live_block(block, {address, size, size, 0, whole.pool}));
            }
            address += static_cast<std::uint64_t>(size);
        }
    }

    /// The oldest files have the request and its stack under `history`.
    final_block live_block(pickle_value block, final_block found) {
        auto const history = document_->items(member(block, "history"));
        auto const request = history.empty() ? block : history.front();
        for (auto const size : {member(request, "real_size"), member(block, "requested_size")}) {
            if (document_->integer(size)) {
                found.requested = checked_size(size);
            }
        }
        found.stack = stack_number(document_->member(request, frames_));
        return found;
    }

    [[nodiscard]] std::optional<std::uint16_t> private_pool_at(std::uint64_t address) const {
        auto const after = private_segments_.upper_bound(address);
        if (after == private_segments_.begin()) {
            return std::nullopt;
        }
        auto const& segment = std::prev(after)->second;
        return address - segment.address < static_cast<std::uint64_t>(segment.size)
                   ? std::optional{segment.pool}
                   : std::nullopt;
    }

    void read_events(std::int64_t number, std::span<pickle_value const> events) {
        auto const action_key = document_->key("action");
        auto const has_completions = std::ranges::any_of(
            events, [&, completed = document_->key("free_completed")](pickle_value event) {
                return document_->member(event, action_key) == completed;
            });
        using enum memory_action;
        std::array const actions{
            std::pair{document_->key("alloc"), alloc},
            std::pair{document_->key(has_completions ? "free_completed" : "free_requested"), free},
            std::pair{document_->key("segment_alloc"), reserve},
            std::pair{document_->key("segment_free"), release},
            std::pair{map_, reserve},
            std::pair{document_->key("segment_unmap"), release},
            std::pair{document_->key("oom"), failure}};
        auto& device = devices_[number];
        device.events.reserve(events.size());
        for (auto const event : events) {
            auto const word = document_->member(event, action_key);
            auto const* const known =
                std::ranges::find(actions, word, &std::pair<pickle_value, memory_action>::first);
            if (known != actions.end()) {
                device.events.push_back(read_event(event, known->second));
                device.is_expandable |= word == map_;
            }
        }
    }

    memory_event read_event(pickle_value event, memory_action action) {
        auto const address = action == memory_action::failure
                                 ? document_->integer(member(event, "device_free")).value_or(-1)
                                 : number_or_0(event, address_);
        auto const pool = private_pool_at(static_cast<std::uint64_t>(address));
        return {static_cast<std::uint64_t>(address),
                checked_size(document_->member(event, size_)),
                number_or_0(event, time_),
                stack_number(document_->member(event, frames_)),
                pool ? *pool : pool_number({number_or_0(event, stream_)}),
                action};
    }

    pickle_document const* document_;
    std::string const* name_;
    pickle_value address_ = document_->key("addr");
    pickle_value size_ = document_->key("size");
    pickle_value time_ = document_->key("time_us");
    pickle_value stream_ = document_->key("stream");
    pickle_value frames_ = document_->key("frames");
    pickle_value map_ = document_->key("segment_map");

    memory_snapshot snapshot_;
    std::map<std::int64_t, device_snapshot> devices_;
    std::int64_t total_size_ = 0;
    std::map<pool_name, std::uint16_t> pools_;
    std::map<std::uint64_t, memory_segment> private_segments_;
    boost::unordered_flat_map<pickle_value const*, std::uint32_t> stacks_by_items_;
    std::map<std::pair<std::string, memory_phase>, std::uint32_t> stacks_by_lines_;
    std::map<allocation_site, std::uint32_t> sites_{{allocation_site{}, 0}};
};

inline memory_snapshot read_snapshot(read_window& bytes, std::string const& name,
                                     limits const& bounds) {
    pickle_document document;
    read_pickle(bytes, name, bounds, document);
    return snapshot_reader{document, name}.read();
}

} // namespace runlens::detail
