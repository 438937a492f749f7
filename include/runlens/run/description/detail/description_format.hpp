#pragma once

// The keys of a stored description, schema 1. docs/contributing.md says how to change them.

#include <runlens/run/description/run_description.hpp>
#include <runlens/run/detail/stored_format.hpp>

#include <algorithm>
#include <array>
#include <string_view>

namespace runlens::detail {

namespace description_keys {

inline constexpr std::string_view top =
    "schema runlens_version command commit_hash commit_dirty repository random_seed dataset "
    "training_set validation_set test_set training_set_metadata data_format config frameworks "
    "compiler host compute extra diagnostics";
inline constexpr std::string_view compute =
    "num_nodes world_size gpus_per_node arch_list gencode_flags cuda_driver_version "
    "cuda_runtime_version devices nodes";
inline constexpr std::string_view gpu = "gpu_type device_capability device_properties";
inline constexpr std::string_view node = "host cuda_driver_version devices";
inline constexpr std::string_view device =
    "id name compute_capability memory_bytes multiprocessors l2_cache_bytes clock_khz "
    "memory_clock_khz memory_bus_bits uuid pci_address";
inline constexpr std::string_view diagnostics = "code message count";

} // namespace description_keys

inline constexpr std::array description_format{
    stored_in<run_description>("", description_keys::top),
    stored_in<compute_description>("compute", description_keys::compute),
    stored_in<gpu_description>("compute.devices.*", description_keys::gpu),
    stored_in<device_info>("compute.devices.*.device_properties", description_keys::device),
    stored_in<node_description>("compute.nodes", description_keys::node),
    stored_in<device_info>("compute.nodes.devices", description_keys::device),
    stored_in<diagnostic>("diagnostics", description_keys::diagnostics),
};

template <class Struct>
constexpr bool has_only_stored_fields(std::string_view keys) {
    return std::ranges::all_of(field_names<Struct>,
                               [&](std::string_view field) { return lists_word(keys, field); });
}

// Users store a description with `save`, which writes every field of any struct.
static_assert(has_only_stored_fields<run_description>(description_keys::top) &&
                  has_only_stored_fields<compute_description>(description_keys::compute) &&
                  has_only_stored_fields<gpu_description>(description_keys::gpu) &&
                  has_only_stored_fields<node_description>(description_keys::node) &&
                  has_only_stored_fields<device_info>(description_keys::device) &&
                  has_only_stored_fields<diagnostic>(description_keys::diagnostics),
              "a new field would enter stored descriptions; add it to their format on purpose");

} // namespace runlens::detail
