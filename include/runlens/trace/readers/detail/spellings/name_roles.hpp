#pragma once

// The roles that names give, as PyTorch, the GPU runtimes and the inference servers spell them.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/detail/kernel_label.hpp>
#include <runlens/trace/readers/detail/spellings/batch_names.hpp>
#include <runlens/trace/readers/detail/spellings/python_frames.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

namespace runlens::detail {

inline constexpr std::string_view module_prefix = "nn.Module: ";

inline role_set roles_that_hold(std::initializer_list<std::pair<event_role, bool>> tests) {
    role_set roles;
    for (auto const& [role, holds] : tests) {
        if (holds) {
            roles.add(role);
        }
    }
    return roles;
}

/// The N of `ProfilerStep#N`.
inline std::optional<std::int64_t> pytorch_step_number(std::string_view name) {
    constexpr std::string_view prefix = "ProfilerStep#";
    return name.starts_with(prefix) ? parse_integer(name.substr(prefix.size())) : std::nullopt;
}

inline bool names_data_loader(std::string_view name) {
    return name.starts_with("enumerate(DataLoader)") ||
           (contains(name, "dataloader.py") && name.ends_with("__next__"));
}

/// Before PyTorch 1.10 a node had only its own name, such as `AddmmBackward` or `AddBackward0`.
inline bool names_backward_node(std::string_view name) {
    auto const without_number = name.substr(0, name.find_last_not_of("0123456789") + 1);
    return starts_with_any_of(name, {"autograd::engine::evaluate_function", "torch::autograd::"}) ||
           (!contains_any_of(name, {" ", "::"}) && without_number.ends_with("Backward"));
}

/// A range such as `forward_backward` holds both passes, so its name does not tell.
inline bool names_backward_range(std::string_view name) {
    return contains_any_of(name, {"backward", "Backward"}) &&
           !contains_any_of(name, {"forward", "Forward", "fwd"});
}

/// The arguments of a kernel's template do not count, as they often name both passes.
inline bool names_backward_kernel(std::string_view name) {
    auto const tells = [](std::string_view text) {
        return contains_any_of(text, {"backward", "Backward", "_bwd", "dgrad", "wgrad"});
    };
    return tells(name) && tells(short_kernel_name(name));
}

inline role_set roles_of_runtime_call(std::string_view call) {
    bool const launches = contains_any_of(
        call, {"LaunchKernel", "KernelLaunch", "GraphLaunch", "LaunchCooperativeKernel"});
    bool const synchronizes = contains_any_of(call, {"Synchronize", "synchronize"}) ||
                              (contains(call, "Memcpy") && !contains(call, "Async"));
    return roles_that_hold({{event_role::launch, launches},
                            {event_role::graph_launch, contains(call, "GraphLaunch")},
                            {event_role::synchronizing_call, synchronizes}});
}

/// Before 2022 annotations had the operators' category, so these do not depend on the kind.
inline role_set roles_of_host_range(std::string_view name) {
    return roles_that_hold(
        {{event_role::step, pytorch_step_number(name).has_value()},
         {event_role::stream_wait_call, contains_any_of(name, {"StreamWaitEvent", "waitOnEvent"})},
         {event_role::data_loader, names_data_loader(name)},
         {event_role::optimizer, name.starts_with("Optimizer.")},
         {event_role::backward, names_backward_node(name)},
         {event_role::built_in_operator, name.starts_with("aten::")},
         {event_role::collective_call, starts_with_any_of(name, {"nccl:", "c10d::", "symm_mem::"})},
         {event_role::host_collective, name.starts_with("gloo:")}});
}

/// What people call the phases of a step, when they name the ranges themselves.
inline role_set roles_of_annotation(std::string_view any_case) {
    auto const name = to_lower(any_case);
    bool const loads = starts_with_any_of(name, {"load", "data", "next_batch", "fetch"}) &&
                       !contains_any_of(name, {"checkpoint", "state", "model", "module", "param",
                                               "weight", "parallel", "balanc", "loss"});
    bool const is_forward =
        (contains_any_of(name, {"forward", "fwd"}) &&
         !contains_any_of(name, {"backward", "bwd"})) ||
        (name.starts_with("[pl]") && name.ends_with(".training_step")); // Lightning's.
    bool const updates_weights =
        (name.starts_with("optim") && !starts_with_any_of(name, {"optimized", "optimised"})) ||
        name == "update" ||
        (name.starts_with("update") && contains_any_of(name, {"weight", "param"}));
    return roles_that_hold({{event_role::named_loading, loads},
                            {event_role::named_forward, is_forward},
                            {event_role::named_optimizer, updates_weights}});
}

/// All but `batch`, which depends on what else the trace holds.
inline role_set roles_by_name(event_kind kind, std::string_view name) {
    if (is_device_work(kind)) {
        return roles_that_hold({{event_role::named_backward, names_backward_kernel(name)},
                                {event_role::peer_copy, name.starts_with("Memcpy PtoP")}});
    }
    if (!is_host_range(kind) && kind != event_kind::other) {
        return {};
    }
    auto roles = roles_of_host_range(name);
    if (kind == event_kind::runtime_call) {
        roles.add(roles_of_runtime_call(name));
    }
    if (kind == event_kind::annotation) {
        roles.add(roles_of_annotation(name));
        roles.add(roles_that_hold({{event_role::batch_part, names_batch_part(name)}}));
    }
    if (kind == event_kind::python_frame) {
        roles.add(roles_that_hold({{event_role::module, name.starts_with(module_prefix)},
                                   {event_role::user_code, names_user_frame(name)}}));
    } else if (names_backward_range(name)) {
        roles.add(event_role::named_backward);
    }
    return roles;
}

} // namespace runlens::detail
