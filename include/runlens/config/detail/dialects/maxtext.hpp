#pragma once

// MaxText's mesh has each axis twice: within a slice (`ici_`) and between slices (`dcn_`). A degree
// is the product of several axes, and the batch is stated for each device.

#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/detail/layout_settings.hpp>
#include <runlens/config/layout_keys.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {
namespace maxtext {

using layout_part = degree parallel_layout::*;

struct mesh_axis {
    char const* name;
    layout_part part;
};

/// The batch is divided over the experts' axis, so that is a part of dp.
inline constexpr std::array mesh_axes{mesh_axis{"diloco", &parallel_layout::dp},
                                      mesh_axis{"data", &parallel_layout::dp},
                                      mesh_axis{"fsdp", &parallel_layout::dp},
                                      mesh_axis{"fsdp_transpose", &parallel_layout::dp},
                                      mesh_axis{"expert", &parallel_layout::dp},
                                      mesh_axis{"pipeline", &parallel_layout::pp},
                                      mesh_axis{"context", &parallel_layout::cp},
                                      mesh_axis{"context_usp_ulysses", &parallel_layout::cp},
                                      mesh_axis{"context_autoregressive", &parallel_layout::cp},
                                      mesh_axis{"sequence", &parallel_layout::cp},
                                      mesh_axis{"tensor", &parallel_layout::tp},
                                      mesh_axis{"tensor_transpose", &parallel_layout::tp},
                                      mesh_axis{"tensor_sequence", &parallel_layout::tp},
                                      mesh_axis{"autoregressive", &parallel_layout::tp}};

inline constexpr char const* device_batch_path = "per_device_batch_size";
inline constexpr char const* accumulation_path = "gradient_accumulation_steps";
inline constexpr char const* pipeline_batches_path = "num_pipeline_microbatches";

inline std::string axis_path(std::string const& level, std::string_view axis) {
    return level + '_' + std::string{axis} + "_parallelism";
}

/// The defaults are those of `base.yml`. Any other base is a file that runlens has not read.
inline degree setting_or_default(config const& settings, std::string const& path, degree standard) {
    auto const base = '/' + settings.get_or("base_config", "base.yml");
    return degree_at(settings, path, base.ends_with("/base.yml") ? standard : std::nullopt);
}

inline degree stated_axis(config const& settings, std::string const& path) {
    bool const takes_the_rest = is_any_of(path, {"ici_fsdp_parallelism", "dcn_data_parallelism"});
    return setting_or_default(settings, path, takes_the_rest ? std::nullopt : degree{1});
}

/// An open axis between slices takes the slices that the others leave, if their number is stated.
inline degree axis_between_slices(config const& settings, std::string_view axis) {
    if (auto const stated = stated_axis(settings, axis_path("dcn", axis))) {
        return stated;
    }
    degree others = 1;
    for (auto const& other : mesh_axes) {
        if (other.name != axis) {
            others = checked_product(others, stated_axis(settings, axis_path("dcn", other.name)));
        }
    }
    auto const slices = degree_at(settings, "num_slices", {});
    return exact_quotient(slices ? slices : degree_at(settings, "compile_topology_num_slices", {}),
                          others);
}

inline std::array<degree, 2> levels_of(config const& settings, std::string_view axis) {
    return {stated_axis(settings, axis_path("ici", axis)), axis_between_slices(settings, axis)};
}

inline degree axis_size(config const& settings, std::string_view axis) {
    auto const [within, between] = levels_of(settings, axis);
    return checked_product(within, between);
}

inline degree part_size(config const& settings, layout_part part) {
    degree product = 1;
    for (auto const& axis : mesh_axes) {
        if (axis.part == part) {
            product = checked_product(product, axis_size(settings, axis.name));
        }
    }
    return product;
}

/// The micro-batches of one pass, which by default just fill the pipeline.
inline degree pipeline_batches(config const& settings, degree pp) {
    if (pp == 1) {
        return 1;
    }
    if (auto const stated = degree_at(settings, pipeline_batches_path, {})) {
        return stated;
    }
    return checked_product(
        pp, is_switched_on(settings, "pipeline_delay_activation_forwarding") ? 2 : 1);
}

inline degree replica_devices(parallel_layout const& layout) {
    return checked_product(checked_product(layout.tp, layout.cp), layout.pp);
}

/// A device's batch may be a fraction. The result is unknown unless it is a whole number.
inline degree batch_on(config const& settings, degree devices) {
    constexpr double largest_exact = 0x1p53;
    auto const each = setting_at<double>(settings, device_batch_path, {});
    auto const samples = each.value_or(0) * static_cast<double>(devices.value_or(0));
    bool const is_whole =
        samples >= 1 && samples <= largest_exact && samples == std::floor(samples);
    return is_whole ? degree{static_cast<std::int64_t>(samples)} : std::nullopt;
}

inline bool recognise(config const& settings) {
    auto const keys = settings.keys();
    bool const has_axis = std::any_of(keys.begin(), keys.end(), [](std::string const& key) {
        return starts_with_any_of(key, {"ici_", "dcn_"}) && key.ends_with("_parallelism");
    });
    return has_axis || (settings.contains("base_config") && settings.contains(device_batch_path));
}

inline void interpret(config const& settings, parallel_layout& layout) {
    for (auto const part :
         {&parallel_layout::dp, &parallel_layout::tp, &parallel_layout::pp, &parallel_layout::cp}) {
        layout.*part = part_size(settings, part);
    }
    layout.ep = axis_size(settings, "expert");
    layout.vpp = layout.pp == 1 ? 1 : degree_at(settings, "num_pipeline_repeats", {});
    auto const sequence_axis = axis_size(settings, "tensor_sequence");
    layout.sequence_parallel = sequence_axis ? std::optional{sequence_axis > 1} : std::nullopt;
    auto const in_a_pass = pipeline_batches(settings, layout.pp);
    layout.micro_batch_count =
        checked_product(setting_or_default(settings, accumulation_path, 1), in_a_pass);
    layout.micro_batch_size =
        exact_quotient(batch_on(settings, replica_devices(layout)), in_a_pass);
    layout.pp_before_dp.reset(); // JAX lays the mesh over the hardware's own topology.
}

inline void refine(config const& settings, parallel_layout& layout) {
    degree stated_axes = 1;
    for (auto const& axis : mesh_axes) {
        for (auto const size : levels_of(settings, axis.name)) {
            if (axis.part == &parallel_layout::dp && size) {
                stated_axes = checked_product(stated_axes, size);
            }
        }
    }
    quotient({"dp", layout.dp}, {{"its stated axes", stated_axes}});
    layout.global_batch_size = checked_product(batch_on(settings, layout.world_size),
                                               setting_or_default(settings, accumulation_path, 1));
}

/// Changes one axis within a slice, so that the product `current`, of which it is a factor, becomes
/// `wanted`.
inline void resize_axis(config& settings, std::string_view axis, degree wanted, degree current) {
    auto const path = axis_path("ici", axis);
    auto const size = stated_axis(settings.resolved(), path);
    change_degree(settings, path, exact_quotient(wanted, exact_quotient(current, size)), size);
}

inline void store_batches(config& settings, parallel_layout const& after,
                          parallel_layout const& wanted) {
    auto const stated = settings.resolved();
    auto in_a_pass = pipeline_batches(stated, after.pp);
    if (auto const passes = exact_quotient(wanted.micro_batch_count, in_a_pass)) {
        change_degree(settings, accumulation_path, passes,
                      setting_or_default(stated, accumulation_path, 1));
    } else if (wanted.micro_batch_count) {
        // MaxText takes only a multiple of the stages for a pass.
        quotient({"micro_batch_count", wanted.micro_batch_count}, {{"pp", after.pp}});
        in_a_pass = wanted.micro_batch_count;
        change_degree(settings, pipeline_batches_path, in_a_pass, {});
        change_degree(settings, accumulation_path, 1, degree_at(stated, accumulation_path, 1));
    }
    auto const samples = checked_product(wanted.micro_batch_size, in_a_pass);
    auto const devices = replica_devices(after);
    if (samples && devices && samples != batch_on(stated, devices)) {
        settings.set(device_batch_path,
                     static_cast<double>(*samples) / static_cast<double>(*devices));
    }
}

inline void store(config& settings, parallel_layout const& after, parallel_layout& wanted) {
    auto const stated = settings.resolved();
    resize_axis(settings, "tensor", wanted.tp, part_size(stated, &parallel_layout::tp));
    resize_axis(settings, "context", wanted.cp, part_size(stated, &parallel_layout::cp));
    resize_axis(settings, "pipeline", wanted.pp, part_size(stated, &parallel_layout::pp));
    resize_axis(settings, "expert", wanted.ep, axis_size(stated, "expert"));
    resize_axis(settings, "fsdp", after.dp, part_size(settings.resolved(), &parallel_layout::dp));
    if (after.pp > 1) {
        change_degree(settings, "num_pipeline_repeats", wanted.vpp,
                      degree_at(stated, "num_pipeline_repeats", {}));
    }
    store_batches(settings, after, wanted);
}

} // namespace maxtext

inline layout_dialect maxtext_dialect() {
    return {.name = "maxtext",
            .refine = maxtext::refine,
            .recognise = maxtext::recognise,
            .interpret = maxtext::interpret,
            .store = maxtext::store,
            .has_process_per_device = false};
}

} // namespace runlens::detail
