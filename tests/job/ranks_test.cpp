// Comparing ranks. tests/cli/test_jobs.py has whole simulated and recorded jobs.

#include "support/checks.hpp"
#include "support/traces.hpp"

#include <runlens/job/collectives/detail/log_collectives.hpp>
#include <runlens/job/detail/compare_ranks.hpp>
#include <runlens/job/detail/gather_values.hpp>
#include <runlens/job/locate_stragglers.hpp>
#include <runlens/run/description/describe_nodes.hpp>

namespace {

using runlens::straggler_verdict;

/// One rank with a collective of each duration, in microseconds.
runlens::detail::collective_log rank_with(std::vector<double> const& durations,
                                          std::string const& args = "",
                                          double first_sequence = -1) {
    std::vector<test::event_text> events;
    for (auto const duration : durations) {
        auto const index = static_cast<double>(events.size());
        auto const sequence =
            first_sequence < 0 ? "" : fmt::format(R"(, "Seq": {})", first_sequence + index);
        events.push_back(
            {"ncclDevKernel_AllReduce", 1000 * (index + 1) - duration, duration, args + sequence});
    }
    auto const trace = test::trace_of(events);
    return runlens::detail::log_collectives(trace);
}

runlens::trace_summary compared(std::vector<runlens::detail::collective_log> const& logs,
                                std::optional<std::int64_t> world_size = {},
                                runlens::summary_options const& options = {}) {
    runlens::trace_summary summary{.world_size = world_size};
    for (std::int64_t rank = 0; rank < std::ssize(logs); ++rank) {
        summary.ranks.push_back({.rank = rank});
    }
    std::vector<runlens::detail::collective_log const*> pointers;
    for (auto const& log : logs) {
        pointers.push_back(&log);
    }
    runlens::detail::compare_ranks(summary, pointers, options);
    return summary;
}

/// Eight ranks and eight collectives. Rank 7 is last in `count` of them, and others in the rest.
std::vector<runlens::detail::collective_log> last_in(std::size_t count, double wait = 500) {
    std::vector<runlens::detail::collective_log> logs;
    for (std::size_t rank = 0; rank < 8; ++rank) {
        std::vector<double> durations;
        for (std::size_t i = 0; i < 8; ++i) {
            durations.push_back(rank == (i < count ? 7 : i - count) ? 10 : 10 + wait);
        }
        logs.push_back(rank_with(durations));
    }
    return logs;
}

class scripted_team final : public runlens::process_team {
public:
    explicit scripted_team(test::strings others) : others_{std::move(others)} {}

    [[nodiscard]] std::size_t index() const override { return 0; }
    [[nodiscard]] std::size_t size() const override { return others_.size() + 1; }

    test::strings gather(std::string const& message) override {
        others_.insert(others_.begin(), message);
        return others_;
    }

private:
    test::strings others_;
};

} // namespace

TEST_CASE("a straggler must be both consistent and costly") {
    CHECK(compared(last_in(5)).straggler.rank == 7);
    CHECK(compared(last_in(4)).straggler.verdict == straggler_verdict::none);
    CHECK(compared(last_in(4), {}, {.straggler_error_rate = 0.1}).straggler.rank == 7);
    CHECK(compared(last_in(8, 5)).straggler.verdict == straggler_verdict::none);
    CHECK(compared(last_in(8, 0)).ranks[0].waits.at(0).arrived_last == 0);
    CHECK(compared(last_in(5)).ranks[7].collective_wait_ns == 1'500'000);
}

TEST_CASE("an unknown verdict gives its reason") {
    CHECK_CONTAINS(compared({rank_with({1})}).straggler.reason.value(), "one rank");
    CHECK_CONTAINS(compared(last_in(8), 16).straggler.reason.value(), "more than half");
    auto const unequal = compared({rank_with({1, 2}), rank_with({1})});
    CHECK_CONTAINS(unequal.straggler.reason.value(), "no collective");
    CHECK(unequal.diagnostics.at(0).count == 3);
    CHECK_FALSE(unequal.ranks[0].collective_wait_ns);
}

TEST_CASE(
    "groups are not mixed, sequence numbers beat order, and bandwidth is over transfer time") {
    auto const group = [](int name) {
        return fmt::format(
            R"("Collective name": "allreduce", "Process Group Name": "{}", "Group size": 4, "In msg nelems": 5000, "dtype": "Float")",
            name);
    };
    auto const summary =
        compared({rank_with({99, 30, 10}, group(1), 4), rank_with({10, 15}, group(1), 5),
                  rank_with({500}, group(2), 5)});
    CHECK(summary.ranks[0].collective_wait_ns == 20'000);
    CHECK(summary.ranks[1].collective_wait_ns == 5'000);
    CHECK_FALSE(summary.ranks[2].collective_wait_ns);

    auto const& row = summary.collectives.at(1);
    CHECK(row.group == "1");
    CHECK(row.calls == 5);
    CHECK(row.unmatched == 1);
    CHECK(row.transfer_ns == 40'000);
    CHECK(row.algorithm_gbps == 2);
    CHECK(row.bus_gbps == 3);
}

TEST_CASE("exposed time is what no computation hides") {
    auto const trace = test::trace_of({{"nccl", 0, 100}, {"gemm", 10, 20}, {"gemm", 90, 50}});
    CHECK(runlens::detail::log_collectives(trace).series.at(0).calls.at(0).exposed == 70'000);
}

TEST_CASE("base times apply before the offset is estimated") {
    auto logs = last_in(5);
    logs[3].base_time = 250;
    CHECK(compared(logs).ranks[3].waits.at(0).clock_offset_ns == 250);
    CHECK(compared(logs).ranks[4].waits.at(0).clock_offset_ns == 0);
}

TEST_CASE("stragglers that share a server or a stage are said to") {
    runlens::trace_summary summary{.captures = {{.stragglers = {{.rank = 2}, {.rank = 3}}}}};
    runlens::device_registry registry;
    registry.put(runlens::config{
        boost::json::array{{{"server_id", "b"},
                            {"device", boost::json::array{{{"device_id", 4}, {"rank_id", 2}},
                                                          {{"device_id", 5}, {"rank_id", 3}}}}}}});
    locate_stragglers(summary, registry);
    locate_stragglers(summary, runlens::parallel_layout{.dp = 2, .pp = 2});
    CHECK(summary.straggler.in_common == test::strings{"server 0 (b)", "pipeline stage 1"});
    CHECK(summary.straggler.stragglers[1].device_id == 5);
}

TEST_CASE("nodes are gathered by host, and one that differs is flagged") {
    using message = runlens::detail::team_message<runlens::node_description>;
    auto const packed = [](message const& value) {
        std::string bytes;
        runlens::detail::pack(value, bytes);
        return bytes;
    };
    auto const process = [&](char const* host, char const* name, char const* uuid) {
        return packed({.value = runlens::node_description{
                           .host = host, .devices = {{.name = name, .uuid = uuid}}}});
    };
    scripted_team team{
        {process("a", "H100", "1"), process("b", "A100", "2"), process("c", "H100", "3")}};
    auto const run =
        runlens::describe_nodes(team, {.host = "a"}, {.devices = {{.name = "H100", .uuid = "1"}}})
            .value();
    CHECK(run.compute.num_nodes == 3);
    CHECK(run.compute.nodes.value().at(0).devices.size() == 1);
    REQUIRE(test::codes(run.diagnostics) == "node_differs");
    CHECK_CONTAINS(run.diagnostics[0].message, "b has 1 x A100");

    scripted_team failing{
        {packed({.failure = runlens::detail::remote_failure{.message = "the disk is gone"}})}};
    CHECK_THROWS_WITH(runlens::describe_nodes(failing, {}, {}), "the disk is gone");

    scripted_team other_build{{process("b", "A100", "2").substr(0, 9)}};
    CHECK_THROWS_WITH(runlens::describe_nodes(other_build, {}, {}),
                      "the processes run different builds of runlens");
}
