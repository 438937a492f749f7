#pragma once

// One rank: a host that runs instructions, and a device with two streams that it feeds.

#include "device_history.hpp"
#include "kineto_writer.hpp"
#include "random.hpp"
#include "simulator.hpp"
#include "step_program.hpp"

#include <runlens/core/detail/fmt.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace simulator {

class rank_machine {
public:
    /// Without a sink it only keeps time.
    rank_machine(job_spec const& spec, int rank, text_sink const* sink)
        : spec_{spec}, rank_{rank}, device_{rank % 8}, pid_{4000 + rank},
          random_{spec.seed, static_cast<std::uint64_t>(rank)}, shared_random_{spec.seed,
                                                                               UINT32_MAX} {
        truth_.clock_offset_ns =
            std::llround((2 * random_.uniform() - 1) * spec.clock_offset_us * us);
        if (sink != nullptr) {
            writer_.emplace(*sink, rank, spec.ranks, device_, truth_.clock_offset_ns);
        }
    }

    void run(instruction const& next) {
        switch (next.what) {
        case action::begin_step:
            begin_step();
            break;
        case action::enter:
            open_.push_back({&next, host_, ++external_id_});
            host_ += on_host(next.duration);
            break;
        case action::leave:
            leave_range();
            break;
        case action::host_work:
            host_ += on_host(noisy(next.duration));
            break;
        case action::load_data:
            load_data(on_host(noisy(next.duration) + planted_pause_));
            break;
        case action::kernel:
        case action::copy:
            launch_on_compute_stream(next);
            break;
        case action::collective:
            call("cudaLaunchKernelExC", host_ + on_host(noisy(launch_cost)));
            arrival_ = std::max({host_ + launch_latency, compute_free_, communication_free_}) +
                       stream_pause;
            break;
        case action::join_collectives:
            compute_free_ = std::max(compute_free_, communication_free_);
            break;
        case action::synchronize:
            call("cudaStreamSynchronize", std::max(host_, spec_.synchronizes ? compute_free_ : 0) +
                                              on_host(noisy(launch_cost)));
            has_synchronized_ = true;
            break;
        case action::switch_thread:
            on_autograd_thread_ = !on_autograd_thread_;
            break;
        }
    }

    [[nodiscard]] std::int64_t transfer_time(instruction const& collective) const {
        return std::llround(static_cast<double>(collective.duration) * pace_ * spec_.transfer_pace);
    }

    /// When the kernel of the collective that was just launched starts.
    [[nodiscard]] std::int64_t arrival() const { return arrival_; }

    [[nodiscard]] int peer_of(instruction const& transfer) const {
        return rank_ + transfer.peer_stage * ranks_per_stage(spec_);
    }

    void end_collective(instruction const& collective, std::int64_t end) {
        communication_free_ = end;
        if (writer_) {
            auto const group = group_of(spec_, collective.group, rank_);
            auto arguments = fmt::format(
                R"("Collective name": "{0}", "In msg nelems": {1}, "Out msg nelems": {1}, )"
                R"("Group size": {2}, "dtype": "BFloat16", "Process Group Name": "{3}")",
                collective.collective, collective.bytes / 2, group.size, group.name);
            if (collective.peer_stage != 0) {
                arguments += fmt::format(R"(, "{} Rank": {})",
                                         collective.collective == send.argument ? "Dst" : "Src",
                                         peer_of(collective));
            }
            write_device_event(work_type::communication, collective.name, {arrival_, end},
                               arguments);
        }
    }

    /// There must be a sink.
    rank_truth finish() {
        writer_.value().finish(pid_);
        truth_.rank = rank_;
        truth_.device = device_;
        history_.fill_in(truth_);
        return truth_;
    }

private:
    static constexpr std::int64_t launch_cost = 5 * us;
    static constexpr std::int64_t launch_latency = 3 * us;
    static constexpr std::int64_t stream_pause = 1200;

    struct open_range {
        instruction const* source;
        std::int64_t start;
        std::int64_t external_id;
    };

    struct span {
        std::int64_t start;
        std::int64_t end;
    };

    void begin_step() {
        constexpr double accumulation_factor = 3;
        ++step_;
        pace_ = spec_.pace * std::max(0.05, 1 + spec_.step_noise * shared_random_.bell());
        pace_ *= step_ == 1 ? spec_.warm_up : 1;
        pace_ *=
            spec_.accumulation > 0 && step_ % spec_.accumulation == 0 ? accumulation_factor : 1;
        if (spec_.rank_noise > 0) {
            own_pace_ = std::max(0.05, 1 + spec_.rank_noise * random_.bell());
        }
        bool const pauses =
            spec_.pause_us > 0 && static_cast<int>(shared_random_.uniform() * spec_.ranks) == rank_;
        bool const starts_late = step_ == 1 && rank_ + 1 == spec_.ranks;
        planted_pause_ = (is_slow() ? spec_.stall_us * us : 0) +
                         (pauses ? spec_.pause_us * us : 0) +
                         (starts_late ? spec_.late_start_us * us : 0);
    }

    [[nodiscard]] bool is_slow() const {
        return spec_.straggler >= 0 && rank_ >= spec_.straggler &&
               rank_ - spec_.straggler < spec_.slow_ranks;
    }

    std::int64_t noisy(std::int64_t duration) {
        auto const factor = std::max(0.05, 1 + spec_.noise * random_.bell());
        return std::llround(static_cast<double>(duration) * factor * pace_ * own_pace_);
    }

    [[nodiscard]] std::int64_t on_host(std::int64_t duration) const {
        return std::llround(static_cast<double>(duration) * spec_.host_pace);
    }

    [[nodiscard]] lane host_lane() const {
        return {pid_, pid_ + (on_autograd_thread_ ? 50'000 : 0)};
    }

    void leave_range() {
        auto const [source, start, external_id] = open_.back();
        open_.pop_back();
        host_ += on_host(source->duration);
        if (!writer_) {
            return;
        }
        auto arguments = fmt::format(
            R"("External id": {0}, "Record function id": 0, "Ev Idx": {0})", external_id);
        if (!source->shapes.empty()) {
            arguments += fmt::format(R"(, "Input type": ["c10::BFloat16"], "Input Dims": {})",
                                     source->shapes);
        }
        writer_->complete(source->category, source->name, host_lane(), start, host_, arguments);
    }

    void call(std::string_view name, std::int64_t end) {
        ++correlation_;
        if (writer_) {
            writer_->complete("cuda_runtime", name, host_lane(), host_, end,
                              fmt::format(R"("External id": {}, "cbid": 211, "correlation": {})",
                                          external_id_, correlation_));
            writer_->flow('s', "ac2g", correlation_, host_lane(), host_);
        }
        host_ = end;
    }

    /// How long the device has had nothing to do. Its time starts with its first event.
    [[nodiscard]] std::int64_t starved_for() const {
        return compute_free_ == 0 ? 0
                                  : std::max<std::int64_t>(
                                        host_ - std::max(compute_free_, communication_free_), 0);
    }

    void load_data(std::int64_t duration) {
        host_ += duration;
        loading_in_gap_ = std::min(duration, starved_for());
        truth_.loader_wait_ns += loading_in_gap_;
    }

    void launch_on_compute_stream(instruction const& work) {
        bool const is_copy = work.what == action::copy;
        call(is_copy ? "cudaMemcpyAsync" : "cudaLaunchKernel", host_ + on_host(noisy(launch_cost)));
        (std::exchange(has_synchronized_, false) ? truth_.wait_after_sync_ns
                                                 : truth_.launch_wait_ns) +=
            starved_for() - std::exchange(loading_in_gap_, 0);
        auto const start = std::max(host_ + launch_latency, compute_free_ + stream_pause);
        auto const extra =
            is_slow() && !is_copy ? static_cast<double>(work.duration) * spec_.slowdown : 0;
        compute_free_ = start + noisy(work.duration + std::llround(extra));
        truth_.pageable_copy_ns +=
            work.name.find("Pageable") != std::string::npos ? compute_free_ - start : 0;
        if (writer_) {
            write_device_event(is_copy ? work_type::memory : work_type::computation, work.name,
                               {start, compute_free_},
                               is_copy ? fmt::format(R"("bytes": {})", work.bytes)
                                       : R"("registers per thread": 96, "shared memory": 49152, )"
                                         R"("grid": [864, 1, 1], "block": [256, 1, 1])");
        }
    }

    void write_device_event(work_type type, std::string_view name, span time,
                            std::string_view arguments) {
        lane const stream{device_, type == work_type::communication ? 20 : 7};
        history_.add(type, time.start, time.end);
        writer_.value().complete(
            type == work_type::memory ? "gpu_memcpy" : "kernel", name, stream, time.start, time.end,
            fmt::format(
                R"("External id": {}, "device": {}, "context": 1, "stream": {}, "correlation": {}, {})",
                external_id_, device_, stream.tid, correlation_, arguments));
        writer_.value().flow('f', "ac2g", correlation_, stream, time.start);
    }

    job_spec spec_;
    int rank_;
    int device_;
    int pid_;
    random_source random_;
    random_source shared_random_; // Gives the same numbers on every rank.
    int step_ = 0;
    double pace_ = 1;     // Of this step, on all ranks.
    double own_pace_ = 1; // Of this step, on this rank.
    std::int64_t planted_pause_ = 0;
    std::optional<kineto_writer> writer_;
    device_history history_;
    std::vector<open_range> open_;
    rank_truth truth_;
    bool on_autograd_thread_ = false;
    bool has_synchronized_ = false;
    std::int64_t loading_in_gap_ = 0;
    std::int64_t host_ = 5'000'000'000'000'000; // Kineto's times are months after their base.
    std::int64_t compute_free_ = 0;
    std::int64_t communication_free_ = 0;
    std::int64_t arrival_ = 0;
    std::int64_t external_id_ = 0;
    std::int64_t correlation_ = 0;
};

} // namespace simulator
