#pragma once

// What the name and the sizes of a flight recorder's entry mean.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/detail/pickle/pickle_document.hpp>
#include <runlens/hang/detail/dump.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// `nccl:all_reduce` gives `all_reduce`.
inline std::string_view operation_in(std::string_view profiling_name) {
    return profiling_name.substr(profiling_name.find(':') + 1);
}

/// The backends that watch their work on a device. Others only say that a call returned.
inline bool tells_completion(std::string_view profiling_name) {
    return contains(profiling_name.substr(0, profiling_name.find(':')), "ccl");
}

inline call_form form_of_call(std::string_view operation) {
    if (operation.starts_with("send")) {
        return call_form::send;
    }
    if (operation.starts_with("recv")) {
        return call_form::receive;
    }
    bool const has_root = contains(operation, "broadcast") ||
                          is_any_of(operation, {"reduce", "_reduce_oop", "gather", "scatter"});
    return has_root ? call_form::rooted : call_form::joint;
}

/// In `send 0->3` and `recv 3<-0`, the numbers are places in the group, and the last is the peer's.
inline std::optional<std::int64_t> peer_in(std::string_view operation, rank_list const* members) {
    auto const place = trailing_integer(operation);
    if (!place || members == nullptr || *place >= std::ssize(*members)) {
        return std::nullopt;
    }
    return (*members)[static_cast<std::size_t>(*place)];
}

/// The numbers in `[0, 2, 4]`.
inline rank_list ranks_in_text(std::string_view text) {
    rank_list ranks;
    while (!text.empty()) {
        auto const digits = leading_digits(text);
        if (auto const rank = parse_integer(digits); rank && *rank < most_dumped_ranks) {
            ranks.push_back(*rank);
        }
        text.remove_prefix(std::max<std::size_t>(digits.size(), 1));
    }
    return ranks;
}

/// JSON has some numbers as text. What is missing or negative counts as 0.
inline std::int64_t count_in(pickle_document const& document, pickle_value value) {
    constexpr std::int64_t most = std::int64_t{1} << 62U;
    auto const found = value.kind() == pickle_kind::text ? parse_integer(document.text(value))
                                                         : document.integer(value);
    return std::clamp<std::int64_t>(found.value_or(0), 0, most);
}

/// Wraps around, as it is only compared.
inline std::uint64_t elements_in(pickle_document const& document, pickle_value sizes) {
    std::uint64_t total = 0;
    for (auto const shape : document.items(sizes)) {
        std::uint64_t elements = 1;
        for (auto const extent : document.items(shape)) {
            elements *= static_cast<std::uint64_t>(count_in(document, extent));
        }
        total += elements;
    }
    return total;
}

inline std::string_view first_text_in(pickle_document const& document, pickle_value list) {
    constexpr std::size_t longest = 40;
    auto const items = document.items(list);
    return items.empty() ? "" : document.text(items.front()).substr(0, longest);
}

/// Members may bring different amounts to an all-to-all, a gather or a scatter, and to an
/// all-gather so long as they expect the same.
inline std::string signature_of_call(pickle_document const& document, pickle_value entry,
                                     std::string_view operation) {
    auto const type = first_text_in(document, document.member(entry, "input_dtypes"));
    if (is_any_of(operation, {"gather", "scatter", "coalesced"}) ||
        contains(operation, "barrier")) {
        return std::string{operation};
    }
    if (contains_any_of(operation, {"all_to_all", "alltoall"})) {
        return fmt::format("{} {}", operation, type);
    }
    auto const sizes =
        document.member(entry, operation == "all_gather" ? "output_sizes" : "input_sizes");
    return fmt::format("{} {} {}", operation, type, elements_in(document, sizes));
}

/// The first input's, and how many more there are.
inline std::string shapes_of_call(pickle_document const& document, pickle_value entry) {
    constexpr std::size_t most_extents = 8;
    auto const shapes = document.items(document.member(entry, "input_sizes"));
    if (shapes.empty()) {
        return {};
    }
    std::vector<std::int64_t> extents;
    for (auto const extent : document.items(shapes.front())) {
        if (extents.size() < most_extents) {
            extents.push_back(count_in(document, extent));
        }
    }
    return fmt::format("[{}] {}{}", fmt::join(extents, ", "),
                       first_text_in(document, document.member(entry, "input_dtypes")),
                       shapes.size() > 1 ? fmt::format(" and {} more", shapes.size() - 1) : "");
}

} // namespace runlens::detail
