// The per-rank analyses. Many cases are faults of Holistic Trace Analysis.

#include "support/checks.hpp"
#include "support/traces.hpp"

#include <runlens/analysis/detail/scope_filter.hpp>
#include <runlens/analysis/time_sinks.hpp>
#include <runlens/format/json.hpp>
#include <runlens/job/detail/findings.hpp>
#include <runlens/job/summarize_traces.hpp>

namespace {

using runlens::code_grouping;
using runlens::idle_cause;
using test::launch;
using test::launched;

test::event_text host(std::string name, double ts, double dur, std::string cat = "cpu_op",
                      std::string args = {}, int tid = 100) {
    return {std::move(name), ts, dur, std::move(args), std::move(cat), 100, tid};
}

test::event_text on_thread(int tid, test::event_text event) {
    event.tid = tid;
    return event;
}

/// `cause name: microseconds`, greatest first.
test::strings ledger_of(runlens::trace_context const& context) {
    test::strings lines;
    for (auto const& entry : runlens::idle_ledger(context)) {
        lines.push_back(fmt::format("{} {}: {}", runlens::enum_name(entry.cause).value(),
                                    entry.name, entry.idle_ns / 1000));
    }
    return lines;
}

/// `name own/inclusive/backward`, in microseconds.
std::string time_by(code_grouping grouping, runlens::trace_context const& context) {
    test::strings rows;
    for (auto const& row : device_time_by(grouping, context, runlens::build_call_tree(context))) {
        rows.push_back(fmt::format("{}{} {}/{}/{}", row.name, row.shapes.value_or(""),
                                   row.own_ns / 1000, row.inclusive_ns / 1000,
                                   row.backward_ns / 1000));
    }
    return fmt::format("{}", fmt::join(rows, ", "));
}

/// Two steps. The first has a forward pass in a module, a backward pass on another thread, and an
/// optimizer; its last kernel runs during the second.
runlens::trace training_trace() {
    return test::trace_of({
        host("ProfilerStep#1", 0, 300, "user_annotation"),
        host("nn.Module: Linear_0", 10, 50, "python_function"),
        host("aten::linear", 10, 40, "cpu_op", R"("Sequence number": 7)"),
        host("aten::mm", 11, 30, "cpu_op", R"("Sequence number": 7, "Input Dims": [[2]])"),
        host("aten::mm", 12, 20, "cpu_op", R"("Input Dims": [[3]])"),
        launch(1, 13),
        launch(2, 35),
        launched(1, "gemm", 20, 10),
        launched(2, "bias", 40, 5),
        host("## backward ##", 100, 100, "user_annotation"),
        host("autograd::engine::evaluate_function: MmBackward0", 110, 20, "cpu_op",
             R"("Sequence number": 7)", 101),
        on_thread(101, launch(3, 115)),
        launched(3, "gemm", 120, 30, 0),
        host("Optimizer.step#SGD.step", 250, 20, "user_annotation"),
        launch(4, 255, 1, "hipGraphLaunch"),
        launched(4, "a", 310, 2),
        launched(4, "b", 312, 2),
        host("ProfilerStep#2", 300, 100, "user_annotation"),
        {"ProfilerStep#2", 0, 999, "", "gpu_user_annotation"},
        {"orphan", 320, 8},
    });
}

} // namespace

TEST_CASE("host wait is divided over what the launching thread was doing") {
    auto const trace =
        test::trace_of({{"first", 0, 10},
                        host("ProfilerStep#1", 0, 192, "user_annotation"),
                        launch(9, 5, 7, "cudaStreamSynchronize"),
                        host("enumerate(DataLoader)#x.__next__", 20, 100, "user_annotation"),
                        host("aten::stack", 30, 50),
                        host("<built-in method f of T object at 0x1>", 120, 30, "python_function"),
                        host("aten::mm", 150, 40),
                        launch(8, 151, 9, "cudaMalloc"),
                        launch(1, 180, 5),
                        host("elsewhere", 0, 900, "cpu_op", "", 101),
                        launched(1, "next", 191, 1)});
    CHECK(ledger_of(trace) ==
          test::strings{"data_loader : 100", "python_frame <built-in method f of T object: 30",
                        "host_operator aten::mm: 21", "runtime_call cudaMalloc: 9",
                        "untraced_code : 8", "between_kernels : 6",
                        "launch_call cudaLaunchKernel: 5",
                        "synchronizing_call cudaStreamSynchronize: 2"});
    auto const gap = runlens::longest_gaps(trace).at(0);
    CHECK(gap.cause == idle_cause::data_loader);
    CHECK(gap.start_ns == 10'000);
    CHECK(gap.step == 1);
}

TEST_CASE("other idle time says what is known") {
    auto const trace = test::trace_of({{"first", 0, 10},
                                       {"orphan", 410, 10},
                                       launch(1, 1),
                                       launched(1, "queued", 720, 10),
                                       launch(7, 2, 1, "cudaStreamWaitEvent"),
                                       launch(2, 4),
                                       launched(2, "waits", 930, 10),
                                       launch(3, 6),
                                       launch(8, 935, 200, "hipMemcpyWithStream"),
                                       launched(3, "held", 1040, 1)});
    CHECK(ledger_of(trace) == test::strings{"no_launch_record : 400", "queued : 300",
                                            "stream_event : 200",
                                            "unrecorded_work hipMemcpyWithStream: 100"});
}

TEST_CASE("the ledger and the sinks add up, however badly ranges nest") {
    test::dice dice{11};
    for (int round = 0; round < 150; ++round) {
        std::vector<test::event_text> events;
        for (int id = 0; id < 12; ++id) {
            auto const time = [&](int bound) { return dice.below(bound) * 7.5; };
            events.push_back(host(
                dice.pick({"aten::a", "ProfilerStep#1", "AddBackward0", "enumerate(DataLoader)"}),
                time(300), time(90), "cpu_op", R"("Sequence number": 1)", 100 + dice.below(2)));
            events.push_back(on_thread(
                100 + dice.below(2),
                launch(id, time(300), time(9), dice.pick({"cudaLaunchKernel", "cudaMemcpy"}))));
            events.push_back(launched(dice.below(14),
                                      dice.pick({"gemm", "nccl", "Memcpy (Pageable)"}), time(300),
                                      time(9), dice.below(2)));
        }
        auto const trace = test::trace_of(events);
        auto const device = runlens::break_down(trace).at(0);
        runlens::trace_context const of_the_span{trace, {.step_marker = "no steps"}};
        std::map<runlens::idle_class, runlens::nanoseconds> by_class;
        for (auto const& entry : runlens::idle_ledger(of_the_span)) {
            REQUIRE(entry.idle_ns > 0);
            by_class[entry.type] += entry.idle_ns;
        }
        REQUIRE(device.idle == runlens::idle_split{by_class[runlens::idle_class::host_wait],
                                                   by_class[runlens::idle_class::kernel_wait],
                                                   by_class[runlens::idle_class::other]});
        auto accounted = device.compute_ns;
        for (auto const& sink : runlens::find_time_sinks(of_the_span)) {
            accounted += sink.time_ns;
        }
        REQUIRE(accounted == device.span_ns);
        std::int64_t attributed = 0;
        for (auto const& row :
             device_time_by(code_grouping::by_operator, trace, runlens::build_call_tree(trace))) {
            attributed += row.device_events;
        }
        REQUIRE(attributed == 12);
    }
}

TEST_CASE("a stream's pauses are not the device's idle time") {
    auto const streams = runlens::stream_table(test::trace_of(
        {{"a", 0, 10}, {"a", 100, 10}, {.name = "b", .ts = 5, .dur = 65, .tid = 8}}));
    CHECK(streams.at(0).pauses.other_ns == 90'000);
    CHECK(streams.at(0).covered_ns == 60'000);
    CHECK(streams.at(1).busy_ns == 65'000);
}

TEST_CASE("events belong to the step of their launch, on any thread, and the last step is kept") {
    auto const summary = runlens::summarize_steps(training_trace());
    REQUIRE(summary.steps.size() == 2);
    CHECK(summary.steps[0].device_events == 5);
    CHECK(summary.steps[0].busy_ns == 49'000);
    auto const& first = summary.steps[0];
    CHECK(first.idle_ns == 259'000);
    CHECK(first.compute_ns + first.exposed_memory_ns + first.idle_ns == first.time_ns);
    CHECK(summary.steps[1].host_ns == 100'000);
    CHECK(summary.events_outside_steps == 1);
    CHECK(summary.busy_outside_steps_ns == 8'000);

    auto const marked = test::trace_of({host("decode", 0, 100), host("decode", 100, 104),
                                        host("decode", 204, 98), host("decode", 304, 150)});
    CHECK(runlens::summarize_steps(marked).steps.empty());
    auto const steps = runlens::summarize_steps({marked, {.step_marker = "decode"}}).steps;
    CHECK(steps.at(3).step == 3);
    CHECK(steps.at(3).outlier);
    CHECK_FALSE(steps.at(1).outlier);
}

TEST_CASE("device time belongs to operators, shapes, annotations, modules and phases") {
    auto const trace = training_trace();
    CHECK(time_by(code_grouping::by_operator, trace) ==
          "autograd::engine::evaluate_function: MmBackward0 30/30/0, aten::mm 15/15/0, (none) "
          "8/8/0, (graph: optimizer) 4/4/0, aten::linear 0/15/30");
    CHECK_CONTAINS(time_by(code_grouping::by_operator_and_shape, trace),
                   "aten::mm[[3]] 10/10/0, (none) 8/8/0, aten::mm[[2]] 5/15/0");
    CHECK(time_by(code_grouping::by_annotation, trace) ==
          "ProfilerStep 15/49/30, ## backward ## 30/30/0, (none) 8/8/0, Optimizer.step#SGD.step "
          "4/4/0");
    CHECK_CONTAINS(time_by(code_grouping::by_module, trace), "Linear_0 15/15/30");

    auto const tree = runlens::build_call_tree(trace);
    CHECK(
        runlens::to_json(device_time_by_phase(trace, tree), {.indent = 0}) ==
        R"([{"phase":"backward","device_events":1,"total_ns":30000},{"phase":"forward","device_events":2,"total_ns":15000},)"
        R"({"phase":"unknown","device_events":1,"total_ns":8000},{"phase":"optimizer","device_events":2,"total_ns":4000}])");
    auto const origin = kernel_origins(trace, tree).at(1);
    CHECK(origin.kernel == "gemm");
    CHECK(origin.outer_operator == "aten::linear");
    CHECK(origin.inner_operator == "aten::mm");
    CHECK(frequent_sequences(trace, tree).at(0).kernels == test::strings{"gemm", "bias"});
    CHECK(frequent_sequences({trace, {.sequence_operator = "Optimizer"}}, tree).at(0).kernels ==
          test::strings{"a", "b"});
}

TEST_CASE("an arrow ties a backward operator to its forward one") {
    auto text =
        test::document({host("aten::relu", 10, 5), host("ReluBackward0", 50, 9, "cpu_op", "", 101),
                        on_thread(101, launch(1, 52)), launched(1, "k", 60, 3)});
    text.insert(
        text.find('[') + 1,
        R"({"ph": "s", "cat": "fwdbwd", "id": 1, "pid": 100, "tid": 100, "ts": 10}, {"ph": "f", "cat": "fwdbwd", "id": 1, "pid": 100, "tid": 101, "ts": 50},)");
    CHECK(time_by(code_grouping::by_operator, test::read_text(text)) ==
          "ReluBackward0 3/3/0, aten::relu 0/0/3");
}

TEST_CASE("a scope selects events and the gaps before them") {
    auto const trace = training_trace();
    auto const selected = [&](runlens::trace_scope const& scope) {
        auto const devices = runlens::break_down({trace, {.scope = scope}});
        return devices.empty() ? "nothing"
                               : fmt::format("{} events, {} idle", devices[0].events,
                                             devices[0].idle_ns / 1000);
    };
    CHECK(selected({}) == "6 events, 251 idle");
    CHECK(selected({.steps = {1}}) == "5 events, 245 idle");
    CHECK(selected({.steps = {2}}) == "nothing");
    CHECK(selected({.annotation = "## backward ##"}) == "1 events, 75 idle");
    CHECK(selected({.window = {{40'000, 311'000}}}) == "3 events, 235 idle");
    CHECK(selected({.steps = {2}, .annotation = "## backward ##"}) == "nothing");
}

TEST_CASE("launches of any name are counted, and the queue is weighted by time") {
    auto const trace = test::trace_of(
        {launch(1, 0, 4, "cuLaunchKernel"), launch(2, 10, 4, "hipGraphLaunch"),
         launched(1, "a", 90, 1, 0), launched(2, "b", 100, 9), launched(2, "c", 109, 9)});
    auto const launches = runlens::launch_table(trace);
    CHECK(launches.at(0).shorter_than_call == 1);
    CHECK(launches.at(0).mean_delay_ns == 86'000);
    CHECK(launches.at(1).device_events == 2);
    CHECK(launches.at(1).shorter_than_call == 0);

    auto const queue = runlens::queue_table({trace, {.full_queue_depth = 2}}).at(0);
    CHECK(queue.max_depth == 2);
    CHECK(queue.mean_depth.value() == doctest::Approx(1.8));
    CHECK(queue.full_share == 0.8);
    CHECK(queue.verdict == runlens::queue_verdict::queue_is_full);
    CHECK(runlens::queue_table(trace).at(0).verdict == runlens::queue_verdict::host_keeps_up);
    CHECK(runlens::queue_table(training_trace()).at(0).verdict ==
          runlens::queue_verdict::host_is_slow);
}

TEST_CASE("bandwidth is bytes over time, and memory peaks are per device") {
    auto sized_launch = launch(1, 0);
    sized_launch.args += R"(, "size": "8000")";
    auto const copies = runlens::copy_table(
        test::trace_of({{"Memcpy HtoD (Pageable -> Device)", 0, 9, R"("bytes": 1000)"},
                        {"Memcpy HtoD (Pageable -> Device)", 20, 1, R"("bytes": 9000)"},
                        sized_launch,
                        launched(1, "Memcpy HtoD (Host -> Device)", 30, 2),
                        {"Memset (Device)", 40, 1}}));
    CHECK(copies.at(0).pageable == true);
    CHECK(copies.at(0).gigabytes_per_second == 1);
    CHECK_FALSE(copies.at(1).pageable);
    CHECK(copies.at(1).bytes == 8000);
    CHECK_FALSE(copies.at(2).bytes);

    auto const peaks = runlens::peak_memory(test::read_text(R"([
        {"ph": "i", "name": "[memory]", "ts": 1, "args": {"Device Id": 0, "Total Allocated": 90, "Total Reserved": 100}},
        {"ph": "i", "name": "[memory]", "ts": 2, "args": {"Device Id": 0, "Total Allocated": 10}},
        {"ph": "i", "name": "[memory]", "ts": 2, "args": {"Device Id": -1, "Total Allocated": 999}},
        {"ph": "i", "name": "[memory]", "ts": 4, "args": {"Device Id": 1, "Bytes": -5}},
        {"ph": "i", "name": "[memory]", "ts": 3, "args": {"Device Id": 1, "Bytes": 7}}])"));
    CHECK(runlens::to_json(peaks, {.indent = 0}) ==
          R"([{"device":0,"allocated_bytes":90,"reserved_bytes":100,"is_growth_only":false},)"
          R"({"device":1,"allocated_bytes":7,"reserved_bytes":null,"is_growth_only":true}])");
}

TEST_CASE("counters pair with launches of any kind, and survive a count that differs") {
    std::vector events{host("aten::mm", 0, 9), launch(1, 1), launch(2, 3, 1, "cuLaunchKernel"),
                       test::event_text{"k1", 20, 1, R"("fma": 2)", "cuda_profiler_range"},
                       test::event_text{"k2", 21, 1, R"("fma": 0.5)", "cuda_profiler_range"}};
    auto const totals = [&](runlens::counter_grouping grouping) {
        auto const trace = test::trace_of(events);
        return hardware_counters(grouping, trace, runlens::build_call_tree(trace));
    };
    CHECK(totals(runlens::counter_grouping::by_kernel).size() == 2);
    CHECK(totals(runlens::counter_grouping::by_operator).at(0).operator_name == "aten::mm");
    events.push_back(launch(3, 5));
    CHECK_FALSE(totals(runlens::counter_grouping::by_operator).at(0).operator_name);
    CHECK(totals(runlens::counter_grouping::by_operator).at(0).counters.at("fma") == 2.5);
}

TEST_CASE("a counter that is a percentage is averaged, and not summed") {
    auto const trace = test::trace_of(
        {test::event_text{"k", 20, 1, R"("hits.sum": 4, "hits.pct": 90)", "cuda_profiler_range"},
         test::event_text{"k", 21, 1, R"("hits.sum": 6, "hits.pct": 70)", "cuda_profiler_range"}});
    auto const rows = hardware_counters(runlens::counter_grouping::by_kernel, trace,
                                        runlens::build_call_tree(trace));
    CHECK(rows.at(0).counters.at("hits.sum") == 10);
    CHECK(rows.at(0).counters.at("hits.pct") == 80);
}

TEST_CASE("nesting has no bound") {
    std::vector events{launch(1, 50'000), launched(1, "k", 50'001, 1)};
    for (int depth = 0; depth < 30'000; ++depth) {
        events.push_back(host("f", depth, 100'000 - 2 * depth));
    }
    CHECK(time_by(code_grouping::by_operator, test::trace_of(events)) == "f 1/1/0");
}

TEST_CASE("each planted fault is the first finding, with its size right to 1%") {
    using runlens::sink_kind;
    using truth = simulator::rank_truth;
    auto const findings_for = [](simulator::job_spec const& spec) {
        auto const [text, facts] = test::simulate_rank(simulator::job{spec}, 0);
        auto const trace = test::read_text(text);
        // The truth is of the device's span, and not of the steps.
        auto const origin = runlens::detail::first_event_start(trace);
        runlens::interval const span{
            interval_at(trace, trace.device_events.front().row).start - origin,
            interval_at(trace, trace.device_events.back().row).end - origin};
        auto const rank =
            runlens::summarize_trace(trace, {.analysis = {.scope = {.window = span}}});
        return std::pair{runlens::detail::find_findings({.ranks = {rank}}, {}), facts};
    };
    CHECK(findings_for({.python_frames = true}).first.empty());
    for (auto const& [spec, kind, size] :
         {std::tuple{simulator::job_spec{.loader_stall_us = 9000}, sink_kind::data_loader,
                     &truth::loader_wait_ns},
          {{.blocking_item_us = 700}, sink_kind::synchronization, &truth::wait_after_sync_ns},
          {{.tiny_kernels = 400}, sink_kind::launch_bound, &truth::launch_wait_ns},
          {{.pageable_copy_us = 6000}, sink_kind::pageable_copies, &truth::pageable_copy_ns}}) {
        auto const result = findings_for(spec);
        auto const expected = kind;
        CHECK(result.first.at(0).kind == expected);
        auto const error = static_cast<double>(result.first.at(0).time_ns) /
                               static_cast<double>(result.second.*size) -
                           1;
        CHECK(std::abs(error) < 0.01);
    }
}
