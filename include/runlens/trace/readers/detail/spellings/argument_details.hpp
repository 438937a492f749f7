#pragma once

// What the arguments of one event say, as Kineto, Ascend and XLA spell them.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/readers/detail/spellings/element_sizes.hpp>
#include <runlens/trace/readers/detail/spellings/xla_events.hpp>
#include <runlens/trace/trace.hpp>

#include <boost/json/array.hpp>
#include <boost/json/parse.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <system_error>
#include <vector>

namespace runlens::detail {

/// 0 if the event has no such text.
inline symbol symbol_argument(trace const& source, event_row row, std::string_view key) {
    return static_cast<symbol>(
        argument_value(source.arguments, source.symbols, row, key, true).value_or(0));
}

inline std::optional<std::int64_t> collective_bytes(trace const& source, event_row row) {
    auto const number = [&](char const* key) { return integer_argument(source, row, key); };
    auto const text = [&](char const* key) { return text_argument(source, row, key); };
    auto const elements =
        std::max({number("In msg nelems"), number("Out msg nelems"), number("count")});
    auto const size = element_bytes(text("dtype").value_or(text("data_type").value_or("")));
    if (!size || !elements || *elements < 0 || *elements > greatest_time / *size) {
        return std::nullopt;
    }
    return *elements * *size;
}

inline collective_details collective_in(trace const& source, event_row row) {
    return {.operation = symbol_argument(source, row, "Collective name"),
            .group_name = symbol_argument(source, row, "Process Group Name"),
            .group_ranks = symbol_argument(source, row, "Process Group Ranks"),
            .group_size = integer_argument(source, row, "Group size"),
            .bytes = collective_bytes(source, row),
            .sequence = integer_argument(source, row, "Seq"),
            .source_rank = integer_argument(source, row, "Src Rank"),
            .destination_rank = integer_argument(source, row, "Dst Rank")};
}

inline std::optional<std::int64_t> copied_bytes_in(trace const& source, event_row row) {
    for (char const* const key : {"bytes", "size"}) {
        if (auto const bytes = integer_argument(source, row, key); bytes >= 0) {
            return bytes;
        }
    }
    return xla_copied_bytes(text_argument(source, row, "memcpy_details").value_or(""));
}

/// Nothing for the host's own memory, whose device is -1.
inline std::optional<traced_allocation> memory_change_in(trace const& source, event_row row) {
    auto const device = integer_argument(source, row, "Device Id").value_or(-1);
    if (source.events.kind[row] != event_kind::instant || name_at(source, row) != "[memory]" ||
        device < 0) {
        return std::nullopt;
    }
    return traced_allocation{device, integer_argument(source, row, "Bytes").value_or(0),
                             integer_argument(source, row, "Total Allocated"),
                             integer_argument(source, row, "Total Reserved")};
}

/// Control flow encloses the operations that it runs, and a copy's two halves both carry its size.
inline std::optional<stated_cost> stated_cost_in(trace const& source, event_row row) {
    if (is_any_of(text_argument(source, row, "hlo_category").value_or(""),
                  {"while", "conditional", "call", "copy-done"})) {
        return std::nullopt;
    }
    return stated_cost{integer_argument(source, row, "flops"),
                       integer_argument(source, row, "bytes_accessed")};
}

/// Nothing if the profiler did not learn which stream was awaited, which it writes as -1.
inline std::optional<stream_wait> stream_wait_in(trace const& source, event_row row) {
    auto const awaited = integer_argument(source, row, "wait_on_stream").value_or(-1);
    auto const stream = integer_argument(source, row, "stream").value_or(-1);
    if (awaited < 0 || stream < 0) {
        return std::nullopt;
    }
    stream_wait wait{integer_argument(source, row, "device").value_or(0), stream, awaited};
    if (auto const id = integer_argument(source, row, "wait_on_cuda_event_record_corr_id");
        id >= 0) {
        wait.record_correlation = id;
    }
    return wait;
}

/// Empty if `text` is no JSON array.
inline boost::json::array array_in(std::string_view text) {
    std::error_code failure;
    auto const value = boost::json::parse(text, failure);
    return value.is_array() ? value.get_array() : boost::json::array{};
}

/// A size that is no 64-bit integer is given as -1.
inline std::vector<std::int64_t> sizes_in(boost::json::value const& tensor) {
    std::vector<std::int64_t> sizes;
    if (auto const* const items = tensor.if_array()) {
        for (auto const& item : *items) {
            sizes.push_back(item.is_int64() ? item.get_int64() : -1);
        }
    }
    return sizes;
}

/// The items of a text such as `3`, `[2, 2]` or `[True, False]`; empty for any other.
inline std::vector<std::int64_t> values_in(std::string_view text) {
    if (text.starts_with('[') && text.ends_with(']')) {
        text = text.substr(1, text.size() - 2);
    }
    std::vector<std::int64_t> values;
    while (!text.empty()) {
        auto const end = std::min(text.find(','), text.size());
        auto const item = trim(text.substr(0, end));
        auto const value =
            is_any_of(item, {"True", "False"}) ? (item == "True" ? 1 : 0) : parse_integer(item);
        if (!value) {
            return {};
        }
        values.push_back(*value);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return values;
}

/// The texts of an operator's arguments, each of which has an item for each input.
struct input_texts {
    symbol dims = 0; ///< The item of a list of tensors is a list of their sizes.
    symbol types = 0;
    symbol strides = 0;
    symbol values = 0;
};

inline operator_shapes shapes_in(symbol_table& symbols, input_texts texts) {
    operator_shapes shapes{texts.dims};
    auto const type_names = array_in(symbols[texts.types]);
    auto const all_strides = array_in(symbols[texts.strides]);
    auto const all_values = array_in(symbols[texts.values]);
    for (auto const& item : array_in(symbols[texts.dims])) {
        auto const* const type = type_names.if_contains(shapes.inputs.size());
        auto const* const strides = all_strides.if_contains(shapes.inputs.size());
        auto const* const values = all_values.if_contains(shapes.inputs.size());
        auto& input = shapes.inputs.emplace_back();
        if (type != nullptr && type->is_string()) {
            input.type = symbols.intern(type->get_string());
        }
        if (values != nullptr && values->is_string()) {
            input.values = values_in(values->get_string());
        }
        auto const* const items = item.if_array();
        if (items != nullptr && !items->empty() && items->front().is_array()) {
            for (auto const& tensor : *items) {
                input.tensors.push_back(sizes_in(tensor));
            }
        } else {
            input.tensors.push_back(sizes_in(item));
            input.strides = strides == nullptr ? std::vector<std::int64_t>{} : sizes_in(*strides);
        }
    }
    return shapes;
}

} // namespace runlens::detail
