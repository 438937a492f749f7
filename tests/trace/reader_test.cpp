// What sound files of each producer mean.

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/traces.hpp"

#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/trace/events.hpp>

namespace {

using runlens::event_kind;

test::strings device_names(runlens::trace const& trace) {
    test::strings names;
    for (auto const& event : runlens::device_work(trace)) {
        names.emplace_back(event.name.text);
    }
    return names;
}

std::string ascend_task(std::string const& name, std::string const& type, int pid = 1) {
    return R"({"ph": "X", "name": ")" + name + R"(", "pid": )" + std::to_string(pid) +
           R"(, "tid": 2, "ts": "1700000000000100.001", "dur": 3.0005, "args": {"Task Type": ")" +
           type + R"(", "connection_id": 5}},)";
}

std::string process_record(std::string const& what, int pid, std::string const& member) {
    return R"({"ph": "M", "name": "process_)" + what + R"(", "pid": )" + std::to_string(pid) +
           R"(, "args": {)" + member + "}},";
}

} // namespace

TEST_CASE("an event gives its name and category as id and as text") {
    auto const trace = test::trace_of({{.name = "gemm", .ts = 1.5, .dur = 0.25}});
    auto const event = runlens::event_at(trace, 0);
    CHECK(event.name.text == "gemm");
    CHECK(trace.symbols.find("gemm") == event.name.id);
    CHECK(trace.symbols[event.category.id] == event.category.text);
    CHECK(event.category.text == "kernel");
    CHECK(runlens::interval_of(event) == runlens::interval{1500, 1750});
}

TEST_CASE("the category alone makes device work") {
    std::vector<test::event_text> events;
    for (char const* category :
         {"kernel", "Kernel", "GPU_MEMCPY", "gpu_memset", "Memcpy", "Memset", "cpu_op", "cuda_sync",
          "gpu_user_annotation", "cuda_profiler_range", "cuda_runtime", "collective_comm", ""}) {
        events.push_back(
            {.name = category, .args = R"("stream": 7, "device": 0)", .cat = category});
    }
    CHECK(device_names(test::trace_of(events)) ==
          test::strings{"kernel", "Kernel", "GPU_MEMCPY", "gpu_memset", "Memcpy", "Memset"});
}

TEST_CASE("device and stream come from the arguments, else from pid and tid") {
    auto const trace = test::read_text(R"([
        {"ph": "X", "cat": "kernel", "pid": 9, "tid": 9, "ts": 1, "dur": 1, "args": {"device": 0, "stream": 0}},
        {"ph": "X", "cat": "kernel", "pid": 2, "tid": 64, "ts": 1, "dur": 1, "args": {"stream": "0x0"}},
        {"ph": "X", "cat": "Kernel", "pid": "3", "tid": "stream 7", "ts": "1", "dur": "1"},
        {"ph": "X", "cat": "kernel", "pid": "accelerator", "tid": 5, "ts": 1, "dur": 1}])");
    std::vector<std::pair<std::int64_t, std::int64_t>> places;
    for (auto const& work : trace.device_events) {
        places.emplace_back(work.device, work.stream);
    }
    CHECK(places == decltype(places){{0, 0}, {1, 5}, {2, 64}, {3, 7}});
    CHECK(test::codes(trace.diagnostics) == "device_assumed");
}

TEST_CASE("the launch is the earliest call with the correlation id, whatever its name") {
    auto driver = test::launch(1, 2, 1, "cuLaunchKernel");
    driver.cat = "cuda_driver";
    auto const trace = test::trace_of({driver,
                                       test::launch(1, 1, 5, "hipGraphLaunch"),
                                       test::launched(1, "a", 10, 1),
                                       test::launched(1, "b", 11, 1),
                                       test::launched(2, "orphan", 12, 1),
                                       {.ts = 13}});
    std::vector<runlens::event_row> launches;
    for (auto const& work : trace.device_events) {
        launches.push_back(work.launch);
    }
    CHECK(launches == decltype(launches){1, 1, runlens::no_event, runlens::no_event});
}

TEST_CASE("metadata is read wherever it stands, and not from events") {
    auto const trace = test::read_text(
        R"({"traceEvents":[{"args":{"rank":7,"Comms Id":18446744073709551615},"ph":"X","ts":1,"dur":1}],
        "baseTimeNanoseconds":1707500000000000001,"distributedInfo":{"rank":3,"world_size":"8"},"host_name":"h"})");
    CHECK(trace.rank == 3);
    CHECK(trace.world_size == 8);
    CHECK(trace.base_time == 1707500000000000001);
    CHECK(trace.metadata.at("host_name") == "h");
    CHECK(runlens::text_argument(trace, 0, "Comms Id") == "18446744073709551615");
    CHECK(trace.diagnostics.empty());
    CHECK_FALSE(test::read_text(test::document({}, R"("distributedInfo": {"rank": -1},)")).rank);
}

TEST_CASE("shapes, collective arguments, counters, flows and thread names are kept") {
    auto const trace = test::read_text(R"([
        {"ph": "X", "cat": "cpu_op", "pid": 1, "tid": "1", "ts": 1, "dur": 1,
         "args": {"Input Dims": [ [2, 3], [] ], "Input type": ["long int"], "Group size": 8, "bytes": "12", "Ev Idx": 4}},
        {"ph": "X", "cat": "cuda_profiler_range", "ts": 1, "dur": 1, "args": {"smsp__inst.sum": 5}},
        {"ph": "i", "name": "[memory]", "ts": 2, "args": {"Total Allocated": 64}},
        {"ph": "s", "cat": "fwdbwd", "id": 4, "pid": 1, "tid": 1, "ts": 1},
        {"ph": "f", "cat": "fwdbwd", "id": "4", "pid": 1, "tid": 2, "ts": 3},
        {"ph": "M", "name": "thread_name", "pid": 1, "tid": 1, "args": {"name": "main"}}])");
    CHECK(runlens::text_argument(trace, 0, "Input Dims") == "[[2,3],[]]");
    CHECK(runlens::text_argument(trace, 0, "Input type") == R"(["long int"])");
    CHECK(runlens::integer_argument(trace, 0, "Group size") == 8);
    CHECK(runlens::integer_argument(trace, 0, "bytes") == 12);
    CHECK_FALSE(runlens::integer_argument(trace, 0, "Ev Idx"));
    CHECK(runlens::integer_argument(trace, 1, "smsp__inst.sum") == 5);
    CHECK(runlens::integer_argument(trace, 2, "Total Allocated") == 64);
    CHECK(trace.flow_starts.at(0).id == trace.flow_ends.at(0).id);
    CHECK(trace.flow_starts.at(0).track == trace.events.track[0]);
    CHECK(trace.symbols[trace.tracks[trace.events.track[0]].thread_name] == "main");
}

TEST_CASE("Python frames can be left out") {
    auto const text = test::document({{.name = "frame", .cat = "python_function"}, {}});
    CHECK(test::event_names(test::read_text(text)).size() == 2);
    CHECK(test::event_names(test::read_text(text, {.keep_python_frames = false})) ==
          test::strings{"gemm"});
}

TEST_CASE("B and E events pair within a thread") {
    auto const trace = test::read_text(R"([
        {"ph": "B", "cat": "kernel", "name": "outer", "pid": 0, "tid": 1, "ts": 1},
        {"ph": "B", "cat": "kernel", "name": "open", "pid": 0, "tid": 2, "ts": 1},
        {"ph": "B", "name": "inner", "pid": 0, "tid": 1, "ts": 2},
        {"ph": "E", "pid": 0, "tid": 1, "ts": 3}, {"ph": "E", "pid": 0, "tid": 1, "ts": 9},
        {"ph": "E", "pid": 0, "tid": 3, "ts": 9})");
    CHECK(test::event_names(trace) == test::strings{"outer", "inner"});
    CHECK(device_names(trace) == test::strings{"outer"});
    CHECK(trace.events.duration[0] == 8000);
    CHECK(trace.events.duration[2] == 1000);
    CHECK(trace.diagnostics.at(0).count == 2);
}

TEST_CASE("impossible times are left out and counted") {
    auto const late = test::trace_of({{"lost", 0, 0},
                                      {"lost", 0, 3},
                                      {"negative", 600'000, -5},
                                      {"huge", 600'000, 1e19},
                                      {"good", 600'000, 0}});
    CHECK(device_names(late) == test::strings{"good"});
    CHECK(test::codes(late.diagnostics) == "negative_duration bad_event zero_timestamp");
    CHECK(late.diagnostics.back().count == 2);
    CHECK(test::trace_of({{"first", 0, 1}, {"second", 500'000, 1}}).device_events.size() == 2);
}

TEST_CASE("a kernel that far outlasts the next is reported, and clipped only on request") {
    auto const text =
        test::document({{"stuck", 10, 3e6}, {"next", 50, 10}, {"overlapping", 55, 10}});
    auto const kept = test::read_text(text);
    CHECK(kept.events.duration[0] == 3'000'000'000);
    CHECK(test::codes(kept.diagnostics) == "kernel_overrun");
    auto const clipped = test::read_text(text, {.clip_overruns = true});
    CHECK(clipped.events.duration == std::vector<runlens::nanoseconds>{40'000, 10'000, 10'000});
    CHECK(test::codes(clipped.diagnostics) == "kernel_clipped");
}

TEST_CASE("MTIA's waits and records are not work") {
    std::vector<test::event_text> events;
    for (char const* name : {"dma_request", "pe_exe", "event_wait", "event_record"}) {
        events.push_back({.name = name, .cat = "mtia_ccp_events"});
    }
    auto const trace = test::trace_of(events);
    CHECK(device_names(trace) == test::strings{"dma_request", "pe_exe"});
    CHECK(trace.events.kind[0] == event_kind::copy);
}

TEST_CASE("Ascend's events are told by their process, whose name may come last") {
    std::string text = "[";
    for (char const* type :
         {"AI_CORE", "KERNEL_AIVEC", "MIX_AIC", "AI_CPU", "DSA_SQE", "Other", "PCIE_DMA_SQE",
          "SDMA", "Write Value", "EVENT_WAIT_SQE", "PLACE_HOLDER_SQE"}) {
        text += ascend_task(type, type);
    }
    text += ascend_task("hcom_allReduce__1", "", 2) + ascend_task("Memcpy", "", 2) +
            ascend_task("Computing", "", 3) + ascend_task("Node@launch", "", 4) +
            process_record("name", 1, R"("name": "Ascend Hardware")") +
            process_record("name", 2, R"("name": "HCCL")") +
            process_record("name", 3, R"("name": "Overlap Analysis")") +
            process_record("name", 4, R"("name": "CANN")");

    auto const trace = test::read_text(text);
    CHECK(device_names(trace) == test::strings{"AI_CORE", "KERNEL_AIVEC", "MIX_AIC", "AI_CPU",
                                               "DSA_SQE", "Other", "PCIE_DMA_SQE",
                                               "hcom_allReduce__1"});
    CHECK(runlens::interval_at(trace, 0) ==
          runlens::interval{1700000000000100001, 1700000000000103002});
    CHECK(trace.events.kind[6] == event_kind::copy);
    CHECK(trace.device_events.back().device == 0);
    CHECK(runlens::name_at(trace, trace.device_events.front().launch) == "Node@launch");
    CHECK(test::read_text(text + process_record("labels", 1, R"("labels": "NPU 5")"))
              .device_events.back()
              .device == 5);
}

TEST_CASE("every encoding gives the same trace") {
    auto const text = test::document({{.name = "größe"}});
    for (auto const& bytes : {"\xEF\xBB\xBF" + text, test::utf16(text),
                              test::gzip(text.substr(0, 40)) + test::gzip(text.substr(40))}) {
        auto const trace = test::read_text(bytes);
        CHECK(test::event_names(trace) == test::strings{"größe"});
        CHECK(trace.diagnostics.empty());
    }
}

TEST_CASE("what is no trace is refused by name") {
    for (char const* text : {"", "hello", "[]", "[1, 2]", "[INFO] started", R"([{"a": 1}])", "{}",
                             R"({"nodes": [{"ph": "X"}]})", R"({"traceEvents": 3})",
                             "{\"loss\": 1}\n{\"loss\": 2}\n", "\x0A\x03pb"}) {
        CAPTURE(text);
        auto const failure = test::error_from([&] { test::read_text(text); });
        CHECK(failure.code() == runlens::error_code::wrong_format);
        CHECK_CONTAINS(failure.what(), "case.json: ");
    }
    CHECK_CONTAINS(test::error_from([] {
                       test::read_text("version https://git-lfs.github.com/spec/v1");
                   }).what(),
                   "git lfs pull");
    CHECK_CONTAINS(test::error_from([] { test::read_text("PK\x03\x04"); }).what(), "unpack");
    CHECK(test::read_text(R"({"traceEvents": []})").device_events.empty());
}

TEST_CASE("each limit refuses by name, and can be raised") {
    auto const refusal = [](std::string const& text, runlens::limits const& limits) {
        auto const failure = test::error_from([&] { test::read_text(text, {.limits = limits}); });
        CHECK(failure.code() == runlens::error_code::limit_exceeded);
        return std::string{failure.what()};
    };
    auto const nested = "\"x\": " + std::string(300, '[') + std::string(300, ']');
    CHECK_CONTAINS(refusal(test::document({{.args = nested}}), {}), "nesting_depth");
    CHECK_CONTAINS(refusal(test::document({{.args = "\"y\": N/A, " + nested}}), {}),
                   "nesting_depth");
    CHECK(test::read_text(test::document({{.args = nested}}), {.limits = {.nesting_depth = 400}})
              .device_events.size() == 1);
    CHECK_CONTAINS(
        refusal(test::document({{.name = std::string(101, 'a')}}), {.string_bytes = 100}),
        "string_bytes");
    CHECK_CONTAINS(refusal(R"([{"name": ")" + std::string(1 << 20, 'a'), {.record_bytes = 1000}),
                   "record_bytes");
    CHECK_CONTAINS(refusal(test::document({{}, {}, {}}), {.events_per_trace = 2}),
                   "events_per_trace");
}

TEST_CASE("an event may be larger than the window, and a skipped value larger than a record") {
    std::string const name(1 << 20, 'a');
    CHECK(test::event_names(test::trace_of({{.name = name}})) == test::strings{name});

    std::string frames = R"("stackFrames": {"0": 0)";
    for (int i = 0; i < 1000; ++i) {
        frames += R"(, "1": {"name": "f"})";
    }
    CHECK(test::read_text(test::document({{}}, frames + "},"), {.limits = {.record_bytes = 500}})
              .device_events.size() == 1);
}
