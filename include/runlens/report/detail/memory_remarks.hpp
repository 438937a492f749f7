#pragma once

// What is said of a device's memory in words.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/units.hpp>
#include <runlens/memory/memory_results.hpp>
#include <runlens/report/detail/cells.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace runlens::detail {

inline std::string device_phrase(device_memory const& device) {
    return (device.rank ? fmt::format("rank {}, ", *device.rank) : "") +
           fmt::format("device {}", device.device);
}

/// `model.py:54 in forward`, or nothing.
inline std::string line_phrase(allocation_site const& where) {
    return where.file ? fmt::format("{}:{} in {}", base_name(*where.file), where.line.value_or(0),
                                    where.function.value_or(""))
                      : "";
}

/// `, at model.py:54 in forward (nn.linear)`, or nothing.
inline std::string at_site(allocation_site const& where) {
    return (where.file ? ", at " + line_phrase(where) : "") +
           (where.module ? " (" + *where.module + ')' : "");
}

/// ` in the forward pass of step 2, at model.py:54 in forward`, less what is not known.
inline std::string moment_phrase(memory_moment const& moment) {
    std::string text;
    if (moment.phase && moment.phase != memory_phase::other) {
        text = " in the " + name_of_choice(moment.phase) +
               (moment.phase == memory_phase::optimizer ? "" : " pass");
    }
    if (moment.step) {
        text += fmt::format(" {} step {}", text.empty() ? "in" : "of", *moment.step);
    }
    return text + at_site(moment.where);
}

inline std::string reserve_sentence(memory_moment const& moment) {
    return fmt::format("Of {} reserved, {} was allocated, {} lay in gaps and {} could be released.",
                       format_bytes(moment.reserved_bytes), format_bytes(moment.allocated_bytes),
                       format_bytes(moment.fragmented_bytes),
                       format_bytes(moment.releasable_bytes));
}

inline remark failure_remark(device_memory const& device, memory_failure const& failure) {
    remark point{failure.went_on ? remark_kind::finding : remark_kind::problem,
                 fmt::format("A request for {} failed on {}{}.",
                             format_bytes(failure.requested_bytes), device_phrase(device),
                             moment_phrase(failure.moment)),
                 failure.went_on ? "Out of memory, but the program went on." : "Out of memory.",
                 reserve_sentence(failure.moment)};
    if (failure.device_free_bytes) {
        point.evidence += " The device had " + format_bytes(*failure.device_free_bytes) + " free.";
    }
    if (failure.was_capped) {
        point.evidence += " So a cap refused it, such as that of set_per_process_memory_fraction.";
    }
    if (failure.failures > 1) {
        point.evidence += " This is the last of " + counted(failure.failures, "failure") + '.';
    }
    switch (failure.cause) {
    case failure_cause::fragmentation:
        point.evidence += " The cause is fragmentation: enough was free, but not in one piece.";
        point.evidence +=
            failure.is_in_known_step ? " Set" : " The rest of the step may need more still. Try";
        point.code = "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True";
        break;
    case failure_cause::growth:
        point.evidence += " The cause is growth: what earlier steps kept has taken the room.";
        break;
    case failure_cause::live_tensors:
        point.evidence += " The cause is live tensors: the work needs more than there is.";
        point.evidence += failure.is_in_known_step
                              ? ""
                              : " With no earlier step recorded, a leak would look the same.";
        break;
    }
    return point;
}

inline void add_growth_remarks(std::vector<remark>& remarks, device_memory const& device) {
    constexpr std::size_t most_leaks = 3;
    if (device.growth == growth_verdict::none) {
        remarks.push_back({remark_kind::all_clear, "No leak: memory does not grow over " +
                                                       counted(device.steps, "step") + '.'});
    } else if (device.leaks.empty()) {
        remarks.push_back(
            {remark_kind::caveat,
             device.steps < 3
                 ? "Cannot tell whether memory leaks: that takes 3 whole steps, with stacks."
                 : "Cannot tell whether memory leaks: the last step ends highest, but no "
                   "line grows steadily. Record more steps."});
    } else {
        std::int64_t rate = 0;
        std::vector<std::string> lines;
        for (auto const& leak : device.leaks) {
            rate = saturating_add(rate, leak.bytes_per_step);
            if (lines.size() < most_leaks) {
                lines.push_back(format_bytes(leak.bytes_per_step) + " a step" +
                                (leak.where.file ? at_site(leak.where) : ", with no line"));
            }
        }
        if (device.leaks.size() > most_leaks) {
            lines.push_back(counted(std::ssize(device.leaks) - std::ssize(lines), "smaller line"));
        }
        remarks.push_back({remark_kind::problem,
                           fmt::format("Memory grows by {} a step, over {}.", format_bytes(rate),
                                       counted(device.steps, "step")),
                           "Leak.",
                           "Allocated and kept: " + joined(lines, "; ") +
                               ". Look for a list or a sum that holds tensors, and keep .detach() "
                               "or .item() in it."});
    }
}

inline std::string fit_sentence(memory_prediction const& predicted) {
    auto const room = format_bytes(predicted.fit_bytes.value_or(0));
    auto const factor = predicted.largest_batch_factor.value_or(0);
    if (factor <= 0) {
        return "No batch fits in " + room + '.';
    }
    return fmt::format("The largest batch for {} is {}{}.", room,
                       predicted.is_lower_bound ? "at most " : "",
                       predicted.largest_batch ? format_count(*predicted.largest_batch)
                                               : fmt::format("{:.3g} times this one", factor));
}

inline remark prediction_remark(memory_prediction const& predicted) {
    if (predicted.declined) {
        return {remark_kind::caveat, "Cannot tell what would fit: " + *predicted.declined + '.'};
    }
    std::vector<std::string> said;
    if (!predicted.changes.empty()) {
        said.push_back(fmt::format("With {}, the peak would be {}{} allocated and {} reserved.",
                                   joined(predicted.changes, " and "),
                                   predicted.is_lower_bound ? "at least " : "",
                                   bytes_cell(predicted.peak_allocated_bytes).text,
                                   bytes_cell(predicted.peak_reserved_bytes).text));
    }
    if (predicted.largest_batch_factor) {
        said.push_back(fit_sentence(predicted));
    }
    auto assumed = predicted.assumptions;
    if (predicted.is_lower_bound) {
        assumed.emplace_back("The recording has no whole step. For a firm figure, record one with "
                             "a smaller batch or a larger max_entries.");
    }
    if (predicted.replayed_segments < predicted.recorded_segments) {
        assumed.push_back(
            fmt::format("With no change, the replay gives {} of the {} recorded segments.",
                        predicted.replayed_segments, predicted.recorded_segments));
    }
    return {
        .kind = remark_kind::advice, .text = joined(said, " "), .evidence = joined(assumed, " ")};
}

/// Says what to record if a tenth of the peak is of no known kind.
inline void add_unknown_remark(std::vector<remark>& remarks, device_memory const& device) {
    auto const unknown = std::ranges::find(device.kinds, memory_kind::unknown, &kind_bytes::kind);
    if (unknown == device.kinds.end() || unknown->bytes <= device.peak_allocated_bytes / 10 ||
        !device.leaks.empty() ||
        (device.failure && device.failure->cause == failure_cause::growth)) {
        return;
    }
    bool const is_old = device.older_bytes > unknown->bytes / 2;
    remarks.push_back(
        {.kind = remark_kind::caveat,
         .text =
             fmt::format("Cannot tell what {} of the peak is for.{}", format_bytes(unknown->bytes),
                         device.has_stacks && !is_old ? " Record two whole training steps, with"
                                                      : " Before the model is built, call"),
         .code = "torch.cuda.memory._record_memory_history(stacks=\"python\")"});
}

/// The gravest first.
inline std::vector<remark> memory_remarks(device_memory const& device) {
    std::vector<remark> remarks;
    if (device.failure) {
        remarks.push_back(failure_remark(device, *device.failure));
    }
    add_growth_remarks(remarks, device);
    if (device.prediction) {
        auto const at =
            remarks.back().kind == remark_kind::problem ? remarks.end() : remarks.end() - 1;
        remarks.insert(at, prediction_remark(*device.prediction));
    }
    add_unknown_remark(remarks, device);
    return remarks;
}

} // namespace runlens::detail
