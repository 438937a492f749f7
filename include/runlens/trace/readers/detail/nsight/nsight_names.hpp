#pragma once

// Nsight Systems' names and codes, in the spelling that the other readers give.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/readers/detail/spellings/name_roles.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

/// `cudaLaunchKernel_ptsz_v7000` is `cudaLaunchKernel`.
inline std::string_view without_api_version(std::string_view call) {
    for (auto cut = call.rfind('_'); cut != std::string_view::npos && cut > 0;
         cut = call.rfind('_')) {
        auto const suffix = call.substr(cut + 1);
        if (!is_any_of(suffix, {"ptsz", "ptds"}) &&
            !(suffix.starts_with('v') && parse_integer(suffix.substr(1)))) {
            break;
        }
        call = call.substr(0, cut);
    }
    return call;
}

template <std::size_t Size>
std::string_view word_for_code(std::array<std::string_view, Size> const& words,
                               std::optional<std::int64_t> code) {
    return code >= 0 && code < std::ssize(words) ? words.at(static_cast<std::size_t>(*code))
                                                 : "Unknown";
}

/// As in Kineto, such as `Memcpy HtoD (Pageable -> Device)`.
inline std::string nsight_copy_name(std::optional<std::int64_t> direction,
                                    std::optional<std::int64_t> from,
                                    std::optional<std::int64_t> to) {
    static constexpr auto directions =
        std::to_array<std::string_view>({"Unknown", "HtoD", "DtoH", "HtoA", "AtoH", "AtoA", "AtoD",
                                         "DtoA", "DtoD", "HtoH", "PtoP", "HtoD", "DtoH", "DtoD"});
    static constexpr auto memories = std::to_array<std::string_view>(
        {"Pageable", "Pinned", "Device", "Array", "Managed", "Device", "Managed"});
    std::string name = "Memcpy ";
    name.append(word_for_code(directions, direction));
    constexpr std::int64_t first_migration =
        11; // Of unified memory, which has no kinds of its own.
    if (direction >= first_migration && direction < std::ssize(directions)) {
        return name + " (Managed -> Managed)";
    }
    if (from && to) {
        name.append(" (")
            .append(word_for_code(memories, from))
            .append(" -> ")
            .append(word_for_code(memories, to)) += ')';
    }
    return name;
}

/// The codes of `syncType` differ by version, and some leave it 0. What a row names does not.
inline std::string_view nsight_sync_name(bool names_stream, bool names_event) {
    if (names_event) {
        return names_stream ? "Stream Wait Event" : "Event Sync";
    }
    return names_stream ? "Stream Sync" : "Context Sync";
}

inline bool is_nsight_id(std::optional<std::int64_t> id) {
    constexpr std::int64_t none = 0xFFFF'FFFF;
    return id >= 0 && id != none;
}

struct nvtx_label {
    std::string_view name{};
    event_kind kind = event_kind::annotation;
    std::optional<std::int64_t> sequence{};
    std::string_view sizes{};
};

/// PyTorch's `emit_nvtx` writes `aten::mm, seq = 5, op_id = 9, sizes = [[2, 3], [3, 4]]`, and does
/// so for the user's own ranges too.
inline nvtx_label read_nvtx_label(std::string_view text) {
    auto const value_of = [&](std::string_view key) {
        auto const at = text.find(key);
        return at == std::string_view::npos ? std::string_view{} : text.substr(at + key.size());
    };
    auto const end =
        std::min({text.find(", seq = "), text.find(", op_id = "), text.find(", sizes = ")});
    if (end == std::string_view::npos) {
        return {text};
    }
    auto const name = text.substr(0, end);
    auto const sizes = value_of(", sizes = ");
    bool const is_operator =
        contains(name, "::") || names_backward_node(name) || name.starts_with("triton_");
    return {name, is_operator ? event_kind::host_operator : event_kind::annotation,
            parse_integer(leading_digits(value_of(", seq = "))),
            sizes.substr(0, sizes.find(", input_op_ids"))};
}

} // namespace runlens::detail
