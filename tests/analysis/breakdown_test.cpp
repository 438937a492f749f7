#include "support/checks.hpp"
#include "support/traces.hpp"

#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/coverage.hpp>
#include <runlens/analysis/kernels.hpp>

TEST_CASE("the breakdown of a small trace") {
    auto const trace =
        test::trace_of({{"gemm", 100, 30},
                        {"ncclKernel", 120, 30},
                        {.name = "to host", .ts = 145, .dur = 15, .cat = "gpu_memcpy"},
                        {"gemm", 170, 20},
                        {.name = "other device", .ts = 0, .dur = 7, .pid = 1}});
    auto const devices = runlens::break_down(trace);
    REQUIRE(devices.size() == 2);
    CHECK(devices[0].events == 4);
    CHECK(devices[0].span_ns == 90'000);
    CHECK(devices[0].busy_ns == 80'000);
    CHECK(devices[0].idle_ns == 10'000);
    CHECK(devices[0].compute_ns == 50'000);
    CHECK(devices[0].communication_ns == 30'000);
    CHECK(devices[0].exposed_communication_ns == 20'000);
    CHECK(devices[0].exposed_memory_ns == 10'000);
    CHECK(devices[0].overlap.value() == doctest::Approx(1.0 / 3));
    CHECK(devices[1].span_ns == 7'000);
    CHECK_FALSE(devices[1].overlap);

    CHECK(runlens::break_down({trace, {.rules = {{"gemm"}}}})[0].compute_ns == 0);
    CHECK(runlens::break_down(test::trace_of({})).empty());
}

TEST_CASE("idle time is split at the end of the launch that was ready first") {
    auto const trace = test::trace_of({{"first", 0, 10},
                                       test::launch(1, 90, 5),
                                       test::launch(2, 40, 10),
                                       test::launched(1, "late", 100, 10),
                                       test::launched(2, "early", 100, 10, 8),
                                       {"empty", 130, 0},
                                       {"last", 150, 0}});
    auto const device = runlens::break_down(trace).at(0);
    CHECK(device.span_ns == 150'000);
    // The event of no length divides 40 us of `other` into two kernel waits.
    CHECK(device.idle == runlens::idle_split{40'000, 40'000, 50'000});
    CHECK(runlens::break_down({trace, {.kernel_wait_limit = 60'000}}).at(0).idle ==
          runlens::idle_split{40'000, 90'000, 0});
}

TEST_CASE("the breakdown of simulated jobs is the truth") {
    for (int seed = 1; seed <= 4; ++seed) {
        simulator::job const job{{.seed = static_cast<std::uint64_t>(seed),
                                  .ranks = seed,
                                  .steps = 2,
                                  .layers = 3,
                                  .noise = 0.1 * seed,
                                  .python_frames = seed % 2 == 0}};
        auto const [text, truth] = test::simulate_rank(job, seed - 1);
        CHECK(test::simulate_rank(job, seed - 1).text == text);

        auto const device = runlens::break_down(test::read_text(text, {.strict = true})).at(0);
        CHECK(device.device == truth.device);
        CHECK(device.events == truth.events);
        CHECK(device.span_ns == truth.span_ns);
        CHECK(device.busy_ns == truth.busy_ns);
        CHECK(device.compute_ns == truth.compute_ns);
        CHECK(device.communication_ns == truth.communication_ns);
        CHECK(device.exposed_communication_ns == truth.exposed_communication_ns);
        CHECK(device.exposed_memory_ns == truth.exposed_memory_ns);
        CHECK(device.idle.host_wait_ns + device.idle.kernel_wait_ns + device.idle.other_ns ==
              truth.idle_ns);
    }
}

TEST_CASE("the kernel table describes events, not sums") {
    auto const table = runlens::kernel_table(test::trace_of({{"void f<1>()", 0, 2},
                                                             {"void f<1>()", 0, 4},
                                                             {"void f<1>()", 0, 9},
                                                             {"void f<2>()", 0, 5},
                                                             {"ncclKernel", 0, 5}}));
    REQUIRE(table.size() == 3);
    CHECK(table[0].count == 3);
    CHECK(table[0].total_ns == 15'000);
    CHECK(table[0].mean_ns == 5'000);
    CHECK(table[0].stddev_ns.value() == doctest::Approx(std::sqrt(13.0) * 1000));
    CHECK(table[0].min_ns == 2'000);
    CHECK(table[0].max_ns == 9'000);
    CHECK(table[0].share == 0.6);
    CHECK(table[1].name == "ncclKernel");
    CHECK_FALSE(table[1].stddev_ns);

    for (auto const grouping :
         {runlens::kernel_grouping::short_name, runlens::kernel_grouping::type}) {
        auto const groups = runlens::group_kernels(table, grouping);
        REQUIRE(groups.size() == 2);
        CHECK(groups[0].name == (grouping == runlens::kernel_grouping::type ? "computation" : "f"));
        CHECK(groups[0].count == 4);
        CHECK(groups[0].stddev_ns.value() == doctest::Approx(std::sqrt(26.0 / 3) * 1000));
        CHECK(groups[0].share == 0.8);
    }
}

TEST_CASE("totals saturate, and a share of nothing is unknown") {
    std::vector<test::event_text> const huge(3, {.dur = 4e15});
    CHECK(runlens::kernel_table(test::trace_of(huge)).at(0).total_ns == INT64_MAX);
    CHECK_FALSE(runlens::kernel_table(test::trace_of({{.dur = 0}})).at(0).share);
}

TEST_CASE("coverage counts what has lost its partner") {
    auto const coverage = runlens::measure_coverage(test::trace_of(
        {test::launch(1, 0), test::launched(1, "a", 5, 1), test::launched(2, "b", 6, 1),
         test::launch(3, 1), test::launch(4, 2, 1, "hipGraphLaunch"),
         test::launch(5, 3, 1, "cudaMalloc")}));
    CHECK(coverage.device_events_without_launch == 1);
    CHECK(coverage.launches_without_device_events == 2);
}
