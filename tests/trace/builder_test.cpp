// Traces made from a program's own events, its own readers, and what readers tell analyses.

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/traces.hpp"

#include <runlens/job/collectives/match_collectives.hpp>
#include <runlens/job/summarize_traces.hpp>
#include <runlens/trace/read_trace.hpp>
#include <runlens/trace/trace_builder.hpp>

namespace {

using runlens::event_role;

/// One step, in which the host loads a batch for `loading` ns and then launches an all-reduce.
runlens::trace built_rank(std::int64_t rank, runlens::nanoseconds loading) {
    using runlens::event_kind;
    runlens::trace_builder builder{"mine"};
    builder.set_rank(rank, 2);
    auto const thread = builder.add_track("host", "main");
    auto const stream = builder.add_track("gpu", "7");
    builder.add_event({.name = "sum",
                       .span = {loading + 20, 1000},
                       .kind = event_kind::collective,
                       .track = stream,
                       .correlation = 2,
                       .collective = {{.operation = builder.intern("allreduce"), .bytes = 64}}});
    builder.add_event({"first", {0, 10}, event_kind::kernel, stream});
    builder.add_event(
        {.name = "train", .span = {0, 500}, .roles = {event_role::step}, .step_number = 7});
    builder.add_event(
        {.name = "next", .span = {10, loading + 10}, .roles = {event_role::data_loader}});
    builder.add_event(
        {"go", {loading + 10, loading + 20}, event_kind::runtime_call, thread, {}, 2});
    return std::move(builder).finish();
}

/// A file holds a line for each process. One named `*.part` belongs to the file beside it.
runlens::trace_reader line_reader() {
    return {"lines", [](auto const& file) { return file.head.starts_with("rank\n"); },
            [](runlens::trace_file const& file, runlens::byte_source& bytes, auto const& options) {
                std::vector<runlens::trace> traces;
                if (file.path.value().extension() != ".part") {
                    auto const lines =
                        std::ranges::count(read_whole(bytes, file, options.limits), '\n');
                    for (std::int64_t rank = 0; rank < lines; ++rank) {
                        traces.push_back(built_rank(rank, 100));
                    }
                }
                return traces;
            }};
}

} // namespace

TEST_CASE("analyses go by a built trace's roles, whatever its names") {
    auto const summary =
        summarize_trace(built_rank(1, 100), {.views = {runlens::trace_view::idle}});
    CHECK(summary.rank == 1);
    CHECK(summary.steps.at(0).step == 7);
    CHECK(summary.steps.at(0).device_events == 1);
    CHECK(summary.devices.at(0).communication_ns == 880);
    CHECK(summary.idle.value().at(0).cause == runlens::idle_cause::data_loader);
    CHECK(summary.idle.value().at(0).idle_ns == 100);
}

TEST_CASE("a builder leaves out impossible times, and refuses a track that it did not make") {
    runlens::trace_builder builder{"mine", {.limits = {.events_per_trace = 1}}};
    CHECK_CONTAINS(test::error_from([&] { builder.add_event({}); }).what(), "add_track");
    builder.add_track("host", "main");
    CHECK(builder.add_event({.span = {5, 4}}) == runlens::no_event);
    CHECK(builder.add_event({.span = {0, runlens::greatest_time + 1}}) == runlens::no_event);
    CHECK(builder.add_event({}) == 0);
    CHECK_CONTAINS(test::error_from([&] { builder.add_event({}); }).what(), "events_per_trace");
    CHECK(test::codes(std::move(builder).finish().diagnostics) == "negative_duration bad_event");
}

TEST_CASE("a reader may give several ranks for one file, and none for a part of another") {
    test::scratch_folder folder;
    auto const both = folder.write("job.txt", "rank\nrank\n");
    auto const part = folder.write("job.part", "rank\n");
    auto const summary =
        runlens::summarize_traces(folder.path(), {.job = {.readers = {line_reader()}}});
    CHECK(summary.ranks.size() == 2);
    CHECK(summary.diagnostics.empty());

    auto const read = [](auto const& path) {
        return runlens::read_trace(path, {}, {line_reader()});
    };
    CHECK(read(folder.write("one.txt", "rank\n")).format == "lines");
    CHECK_CONTAINS(test::error_from([&] { read(both); }).what(), "2 processes");
    CHECK_CONTAINS(test::error_from([&] { read(part); }).what(), "only a part");
}

TEST_CASE("matched collectives point back to their events") {
    std::vector const ranks{built_rank(0, 100), built_rank(1, 400)};
    auto const matched = runlens::match_collectives(ranks);
    REQUIRE(matched.size() == 1);
    CHECK(matched[0].kind == "allreduce");
    auto const& members = matched[0].members;
    CHECK(members.at(0).wait_ns == 300);
    CHECK(members.at(1).wait_ns == 0);
    CHECK(interval_at(ranks.at(members[1].trace_index), members[1].row).start == 420);
}

TEST_CASE("a context gives an analysis of one's own the events in scope") {
    auto const source = built_rank(0, 100);
    runlens::trace_context const context{source, {.scope = {.window = {{100, 300}}}}};
    REQUIRE(context.device_events().size() == 1);
    auto const work = context.device_events().front();
    CHECK(context.span_of(work) == runlens::interval{120, 300});
    CHECK(context.type_of(work) == runlens::kernel_type::communication);
    CHECK(context.step_of(work) == 7);
}

TEST_CASE("the Chrome reader fills roles and typed tables") {
    auto const source = test::trace_of(
        {{"aten::cat", 0, 9,
          R"("Input Dims": [[[2, 3], [4]], []], "Input type": ["TensorList", "Scalar"])", "cpu_op"},
         test::launch(1, 1, 1, "cudaStreamSynchronize"),
         {"Stream Wait Event", 2, 1,
          R"("device": 1, "stream": 7, "wait_on_stream": 20, "wait_on_cuda_event_record_corr_id": 5)",
          "cuda_sync"},
         {"nccl", 3, 1,
          R"("Collective name": "send", "In msg nelems": 4, "dtype": "Half", "Dst Rank": 2)"}});
    CHECK(has_role(source, 0, event_role::built_in_operator));
    CHECK(has_role(source, 1, event_role::synchronizing_call));
    CHECK_FALSE(has_role(source, 1, event_role::launch));

    auto const& inputs = source.shapes.at(source.shape_of.values.at(0)).inputs;
    CHECK(inputs.at(0).tensors == std::vector<std::vector<std::int64_t>>{{2, 3}, {4}});
    CHECK(source.symbols[inputs.at(1).type] == "Scalar");
    CHECK(source.stream_waits.rows == std::vector<runlens::event_row>{2});
    CHECK(source.stream_waits.values.at(0).awaited_stream == 20);
    CHECK(source.stream_waits.values.at(0).record_correlation == 5);
    CHECK(source.collectives.values.at(0).bytes == 8);
    CHECK(source.collectives.values.at(0).destination_rank == 2);
    CHECK(source.collectives.find(0) == nullptr);
}
