#pragma once

/// @file
/// What a trace says about the few events that have more to them than a name and a time.

#include <runlens/trace/symbol_table.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace runlens {

/// An event's index in every column of an `event_table`.
using event_row = std::uint32_t;

/// Stands where there is no event, and must never be used as an index.
inline constexpr event_row no_event = std::numeric_limits<event_row>::max();

/// A value for some of a trace's events.
template <class Value>
struct row_table {
    std::vector<event_row> rows{}; ///< In order.
    std::vector<Value> values{};   ///< One for each of `rows`.

    /// Null if the event has no value.
    [[nodiscard]] Value const* find(event_row row) const {
        auto const at = std::lower_bound(rows.begin(), rows.end(), row);
        if (at == rows.end() || *at != row) {
            return nullptr;
        }
        return &values[static_cast<std::size_t>(at - rows.begin())];
    }

    /// `row` must be greater than all that the table has.
    void append(event_row row, Value value) {
        rows.push_back(row);
        values.push_back(std::move(value));
    }
};

/// The details of a communication kernel, or of the host range around the kernel's launch. A symbol
/// of 0 means that the trace does not say.
struct collective_details {
    symbol operation = 0;   ///< Such as `allreduce` or `send`.
    symbol group_name = 0;  ///< The process group's name, the same on every member.
    symbol group_ranks = 0; ///< As text, since producers shorten long lists.
    std::optional<std::int64_t> group_size{}; ///< The number of the group's members, traced or not.
    std::optional<std::int64_t> bytes{};      ///< Of the larger buffer, as nccl-tests counts.
    std::optional<std::int64_t> sequence{};   ///< The same on every member of the group.
    std::optional<std::int64_t> source_rank{};      ///< A receive takes its data from this peer.
    std::optional<std::int64_t> destination_rank{}; ///< A send gives its data to this peer.
};

/// One argument of an operator.
struct operator_input {
    symbol type = 0; ///< As the producer spells it, such as `c10::Half` or `TensorList`.
    /// The sizes of the one tensor, or of each in a list. What is no tensor has one with no sizes.
    std::vector<std::vector<std::int64_t>> tensors{};
    std::vector<std::int64_t> strides{}; ///< Of the one tensor, where they were recorded.
    /// Of a whole number or a truth value, or of a list of them, where they were recorded.
    std::vector<std::int64_t> values{};
};

/// All calls with the same inputs share one of these.
struct operator_shapes {
    symbol text = 0;                      ///< The sizes as a person reads them.
    std::vector<operator_input> inputs{}; ///< In the order of the call's arguments.
};

/// The record of a stream's wait for an event of another stream.
struct stream_wait {
    std::int64_t device = 0;         ///< Both streams are on this device.
    std::int64_t stream = 0;         ///< This stream waits.
    std::int64_t awaited_stream = 0; ///< The event was recorded on this stream.
    /// The correlation id of the call that recorded the awaited event.
    std::optional<std::int64_t> record_correlation{};
};

} // namespace runlens
