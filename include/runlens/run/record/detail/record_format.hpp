#pragma once

// A stored record, schema 3. docs/contributing.md says how to change it.

#include <runlens/run/description/detail/description_format.hpp>
#include <runlens/run/detail/stored_format.hpp>
#include <runlens/run/record/run_record.hpp>

#include <array>
#include <string_view>

namespace runlens::detail {

inline constexpr std::string_view part_keys =
    "compute_ns exposed_communication_ns exposed_memory_ns idle_ns";
inline constexpr std::string_view work_keys =
    "name type calls total_ns calls_in_steps in_steps_ns short_name by_step_ns";

inline constexpr std::string_view call_keys =
    "operation shapes group group_description sequence file line function";
inline constexpr std::string_view site_keys = "file line function module";
inline constexpr std::string_view moment_keys =
    "time_ns step phase where reserved_bytes allocated_bytes fragmented_bytes releasable_bytes";

inline constexpr std::array record_format{
    stored_in<run_record>(
        "", "schema kind runlens_version source files world_size description "
            "config layout rank_table metrics dimensions profile diagnostics memory hang"),
    stored_in<file_group>("files", "role reason count paths"),
    stored_in<run_description>("description", description_keys::top),
    stored_in<compute_description>("description.compute", description_keys::compute),
    stored_in<gpu_description>("description.compute.devices.*", description_keys::gpu),
    stored_in<device_info>("description.compute.devices.*.device_properties",
                           description_keys::device),
    stored_in<node_description>("description.compute.nodes", description_keys::node),
    stored_in<device_info>("description.compute.nodes.devices", description_keys::device),
    stored_in<diagnostic>("description.diagnostics", description_keys::diagnostics),
    stored_in<parallel_layout>(
        "layout", "dp tp pp cp ep vpp micro_batch_count micro_batch_size micro_batch_interleave "
                  "sequence_parallel optimizer_shards world_size global_batch_size expert_tp "
                  "pp_before_dp"),
    stored_in<rank_table_size>("rank_table", "version servers devices"),
    stored_in<recorded_metric>(
        "metrics",
        "name last average median last_step points scatter scatter_points curve non_finite_points "
        "left_out"),
    stored_in<run_profile>(
        "profile",
        "reading simulated world_size hardware device_events device_captures "
        "device_steps span_ns parts findings caveats straggler steps steps_per_cell "
        "ranks idle kernels operators collectives timeline_rank timeline "
        "steps_are_host_ranges between_steps_ns peak_memory_bytes edge_gap_ns "
        "host_ranges host_phases host_captures host_steps categories advice tflops peak_share "
        "lost_device_events left_out steps_from step_times_are_estimated has_cut_file "
        "minor_caveats advice_step_ns advice_caveats workload unprofiled_step_ns"),
    stored_in<step_workload>("profile.workload", "shapes backward_passes"),
    stored_in<operand_shape>("profile.workload.shapes", "name sizes"),
    stored_in<trace_reading>(
        "profile.reading",
        "step_marker communication kernel_wait_limit_ns clip_overruns selection"),
    stored_in<device_model>("profile.hardware", "device count"),
    stored_in<device_info>("profile.hardware.device", description_keys::device),
    stored_in<time_parts>("profile.parts", part_keys),
    stored_in<finding>("profile.findings", "kind time_ns share view text subject"),
    stored_in<straggler_report>("profile.straggler",
                                "verdict rank reason stragglers in_common capture ranks_unseen"),
    stored_in<straggler>("profile.straggler.stragglers",
                         "rank cost_ns share arrived_last collectives followers causes server "
                         "device_id coordinates late_steps steps is_slow_stage"),
    stored_in<rank_activity>("profile.straggler.stragglers.causes", "kind name time_ns"),
    stored_in<rank_coordinates>("profile.straggler.stragglers.coordinates", "tp cp dp pp ep"),
    stored_in<run_step>("profile.steps",
                        "capture step time_ns parts host_ns cut_short phase batch_size tokens"),
    stored_in<time_parts>("profile.steps.parts", part_keys),
    stored_in<rank_profile>("profile.ranks", "rank span_ns parts collective_wait_ns cells"),
    stored_in<time_parts>("profile.ranks.parts", part_keys),
    stored_in<idle_total>("profile.idle", "type cause idle_ns name"),
    stored_in<work_total>("profile.kernels", work_keys),
    stored_in<work_total>("profile.operators", work_keys),
    stored_in<work_total>("profile.host_ranges", work_keys),
    stored_in<work_total>("profile.categories", work_keys),
    stored_in<piece_of_advice>("profile.advice",
                               "kind text remedy where gain_ns least_gain_ns most_gain_ns "
                               "further_gain_ns assumption change"),
    stored_in<code_location>("profile.advice.where", "module file line range function"),
    stored_in<host_phase_time>("profile.host_phases", "phase total_ns share"),
    stored_in<collective_statistics>(
        "profile.collectives", "capture calls unmatched bytes total_bytes total_ns exposed_ns "
                               "wait_ns transfer_ns algorithm_gbps bus_gbps group_size group kind"),
    stored_in<timeline_sketch>("profile.timeline", "step span_ns lanes lanes_left_out"),
    stored_in<timeline_lane>("profile.timeline.lanes", "name slices"),
    stored_in<run_memory>("memory", "device_count devices left_out"),
    stored_in<device_memory>(
        "memory.devices",
        "device rank file peak_allocated_bytes peak_reserved_bytes allocations out_of_memory kinds "
        "holders peak failure steps growth leaks has_stacks older_bytes timeline prediction"),
    stored_in<kind_bytes>("memory.devices.kinds", "kind bytes"),
    stored_in<memory_holder>("memory.devices.holders", "bytes blocks kind where"),
    stored_in<allocation_site>("memory.devices.holders.where", site_keys),
    stored_in<memory_moment>("memory.devices.peak", moment_keys),
    stored_in<allocation_site>("memory.devices.peak.where", site_keys),
    stored_in<memory_failure>("memory.devices.failure",
                              "cause requested_bytes device_free_bytes moment failures went_on "
                              "was_capped is_in_known_step"),
    stored_in<memory_moment>("memory.devices.failure.moment", moment_keys),
    stored_in<allocation_site>("memory.devices.failure.moment.where", site_keys),
    stored_in<memory_leak>("memory.devices.leaks", "bytes_per_step bytes where"),
    stored_in<allocation_site>("memory.devices.leaks.where", site_keys),
    stored_in<memory_sample>("memory.devices.timeline", "event reserved_bytes by_kind"),
    stored_in<memory_prediction>(
        "memory.devices.prediction",
        "changes peak_allocated_bytes peak_reserved_bytes fit_bytes largest_batch_factor "
        "largest_batch is_lower_bound assumptions declined recorded_segments replayed_segments"),
    stored_in<hang_report>("hang", "verdict culprits doubt suspects stuck_call waits world_size "
                                   "dumps missing_ranks is_gloo shared_server"),
    stored_in<hang_culprit>("hang.culprits", "rank cause awaited own server device_id coordinates"),
    stored_in<recorded_call>("hang.culprits.awaited", call_keys),
    stored_in<recorded_call>("hang.culprits.own", call_keys),
    stored_in<rank_coordinates>("hang.culprits.coordinates", "tp cp dp pp ep"),
    stored_in<recorded_call>("hang.stuck_call", call_keys),
    stored_in<hang_wait>("hang.waits", "distance ranks awaits call"),
    stored_in<recorded_call>("hang.waits.call", call_keys),
    stored_in<diagnostic>("diagnostics", description_keys::diagnostics),
};

} // namespace runlens::detail
