#pragma once

// The numbers of the protobuf fields that are used in TensorBoard's event files.

#include <runlens/core/version.hpp>

#include <cstdint>

namespace runlens::detail {

/// The fields of Event.
namespace event_field {
inline constexpr std::uint32_t wall_time = 1;
inline constexpr std::uint32_t step = 2;
inline constexpr std::uint32_t file_version = 3;
inline constexpr std::uint32_t summary = 5;
} // namespace event_field

/// Summary has a list of values, and the other fields are those of each value.
namespace summary_field {
inline constexpr std::uint32_t values = 1;
inline constexpr std::uint32_t tag = 1;
inline constexpr std::uint32_t simple_value = 2;
inline constexpr std::uint32_t node_name = 7;
inline constexpr std::uint32_t tensor = 8;
inline constexpr std::uint32_t metadata = 9;
} // namespace summary_field

/// The fields of SummaryMetadata, and of the PluginData inside it.
namespace metadata_field {
inline constexpr std::uint32_t plugin = 1;
inline constexpr std::uint32_t data_class = 4;
inline constexpr std::uint32_t name_of_plugin = 1;
inline constexpr std::uint32_t content_of_plugin = 2;
} // namespace metadata_field

/// The hparams plugin's content has a session start, whose entries each have a name and a value. A
/// value is a number, a text or a truth value.
namespace hparams_field {
inline constexpr std::uint32_t session_start = 3;
inline constexpr std::uint32_t entries = 1;
inline constexpr std::uint32_t name = 1;
inline constexpr std::uint32_t value = 2;
inline constexpr std::uint32_t number = 2;
inline constexpr std::uint32_t text = 3;
inline constexpr std::uint32_t truth = 4;
} // namespace hparams_field

} // namespace runlens::detail
