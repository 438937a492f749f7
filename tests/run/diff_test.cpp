#include "support/checks.hpp"

#include <runlens/config/detail/json_config.hpp>
#include <runlens/core/detail/distributions.hpp>
#include <runlens/format/json.hpp>
#include <runlens/report/html.hpp>
#include <runlens/run/compare/detail/diff_metrics.hpp>
#include <runlens/run/compare/detail/step_patterns.hpp>
#include <runlens/run/detail/stored_format.hpp>
#include <runlens/run/diff_runs.hpp>
#include <runlens/run/record_file.hpp>

#include <cmath>
#include <numeric>

namespace {

using runlens::certainty;
using runlens::gate_verdict;

runlens::run_record with_steps(std::vector<runlens::nanoseconds> const& times) {
    runlens::run_profile profile;
    for (auto const time : times) {
        runlens::time_parts const parts{time / 2, time / 3, 1, time - time / 2 - time / 3 - 1};
        profile.steps.push_back({0, std::ssize(profile.steps), time, parts});
    }
    return {.profile = profile};
}

runlens::run_record with_metric(std::optional<double> last, std::optional<double> scatter) {
    return {.metrics = {{.name = "loss",
                         .last = last,
                         .last_step = 9,
                         .points = scatter ? 10 : 2,
                         .scatter = scatter,
                         .scatter_points = 10}}};
}

gate_verdict verdict_on(runlens::run_record const& before, runlens::run_record const& after,
                        char const* rule, bool ignore_noise = false) {
    return overall_verdict(diff_runs(
        before, after, {.gates = {runlens::parse_gate(rule)}, .ignore_noise = ignore_noise}));
}

} // namespace

TEST_CASE("the interval is Welch's") {
    // Variances 10,000 and 10,000 over three steps each: 4 degrees, so 2.776 x sqrt(20,000 / 3).
    auto const time =
        diff_runs(with_steps({900, 1000, 1100}), with_steps({1200, 1300, 1100})).step_time.value();
    CHECK(time.change_ns == 200);
    CHECK(time.margin_ns == 227);
    CHECK(time.certainty == certainty::within_noise);
}

TEST_CASE("the distributions agree with the tables") {
    using namespace runlens::detail;
    CHECK(student_point(0.025, 10) == doctest::Approx(2.228).epsilon(0.001));
    CHECK(student_tail(2.228, 10) * 40 == doctest::Approx(1).epsilon(0.001));
    CHECK(student_tail(HUGE_VAL, 3) == 0);
    CHECK(fisher_tail(3.708, 3, 10) * 20 == doctest::Approx(1).epsilon(0.001));
    CHECK(binomial_tail(3, 4, 0.5) == doctest::Approx(5.0 / 16));
    CHECK(binomial_tail(0, 4, 0.5) == 1);
}

TEST_CASE("noise is seldom taken for a cycle, and a planted cycle is found") {
    test::dice dice{3};
    int imagined = 0;
    for (int round = 0; round < 500; ++round) {
        std::vector<double> times(24);
        std::generate(times.begin(), times.end(), [&] { return 1000.0 + dice.below(50U); });
        imagined += runlens::detail::cycle_of(times) > 1 ? 1 : 0;
        for (std::size_t i = 1; i < times.size(); i += 3) {
            times[i] *= 2;
        }
        CHECK(runlens::detail::cycle_of(times) % 3 == 0);
    }
    CHECK(imagined <= 10); // Twice the error rate.
}

TEST_CASE("the error rate decides what is beyond the noise") {
    auto const verdict_at = [](double error_rate) { // The chance of this change is 3.5%.
        return overall_verdict(
            diff_runs(with_steps({900, 1000, 1100}), with_steps({1200, 1300, 1100}),
                      {.gates = {runlens::parse_gate("step_time>+5%")}, .error_rate = error_rate}));
    };
    CHECK(verdict_at(0.03) == gate_verdict::not_judged);
    CHECK(verdict_at(0.04) == gate_verdict::failed);
}

TEST_CASE("the parts of a change add up to it exactly") {
    test::dice dice{8};
    auto const random_run = [&] {
        std::vector<runlens::nanoseconds> times(1 + dice.below(7U));
        std::generate(times.begin(), times.end(),
                      [&] { return 10 + dice.below(runlens::greatest_time); });
        return with_steps(times);
    };
    for (int round = 0; round < 200; ++round) {
        auto const result = diff_runs(random_run(), random_run());
        REQUIRE(result.parts.size() == 4);
        CHECK(std::accumulate(result.parts.begin(), result.parts.end(), runlens::nanoseconds{0},
                              [](auto sum, auto const& part) { return sum + part.change_ns; }) ==
              result.step_time->change_ns);
    }
}

TEST_CASE("a gate fails only past both its limit and the noise") {
    auto const base = with_steps({999, 1000, 1001});
    auto const slower = with_steps({1099, 1100, 1101});
    CHECK(verdict_on(base, slower, "step_time>+5%") == gate_verdict::failed);
    CHECK(verdict_on(base, slower, "step_time > 5 %") == gate_verdict::failed);
    CHECK(verdict_on(base, slower, "step_time>+15%") == gate_verdict::passed);
    CHECK(verdict_on(base, slower, "compute>+0.04us") == gate_verdict::failed);
    CHECK(verdict_on(base, slower, "step_time<-5%") == gate_verdict::passed);
    CHECK(verdict_on(slower, base, "step_time<-5%") == gate_verdict::failed);

    auto const noisy = with_steps({700, 1100, 1500});
    CHECK(verdict_on(base, noisy, "step_time>+5%") == gate_verdict::not_judged);
    CHECK(verdict_on(base, noisy, "step_time>+5%", true) == gate_verdict::failed);
    CHECK(verdict_on(base, noisy, "step_time>-5%") ==
          gate_verdict::failed); // The gate demands a gain.
    CHECK(verdict_on(with_metric(2, 0.01), with_metric(3, 0.01), "loss>+0.5") ==
          gate_verdict::failed);
    CHECK(verdict_on(with_metric(2, 1), with_metric(3, 1), "loss>+0.5") ==
          gate_verdict::not_judged);
}

TEST_CASE("a gate that cannot be judged never passes") {
    auto const base = with_steps({999, 1000, 1001});
    auto const loss = with_metric(2, 0.1);
    CHECK(verdict_on(base, with_steps({1000, 1000}), "step_time>+5%") == gate_verdict::not_judged);
    CHECK(verdict_on(base, {}, "step_time>+5%") == gate_verdict::not_judged);
    CHECK(verdict_on(base, base, "step_time>+5") == gate_verdict::not_judged);
    CHECK(verdict_on(base, base, "steptime>+5%") == gate_verdict::not_judged);
    CHECK(verdict_on(loss, {}, "loss>+5%") == gate_verdict::not_judged);
    CHECK(verdict_on(loss, loss, "loss>+5ms") == gate_verdict::not_judged);
    CHECK(verdict_on(loss, with_metric({}, 0.1), "loss>+5%") == gate_verdict::not_judged);
    CHECK(verdict_on(loss, with_metric(2, {}), "loss>+5%") == gate_verdict::not_judged);
    CHECK(verdict_on(with_metric(0, 0.1), loss, "loss>+5%") == gate_verdict::not_judged);
}

TEST_CASE("text that is no gate is refused") {
    for (char const* text : {"", "step_time", ">+5%", "loss>", "loss>2.5", "loss<5%", "loss>+nan",
                             "loss>+-1", "a>+5x"}) {
        CAPTURE(text);
        CHECK_CONTAINS(test::error_from([&] { runlens::parse_gate(text); }).what(), "is no gate");
    }
    CHECK(runlens::parse_gate("a<b>c>+1").name == "a<b>c");
}

TEST_CASE("the names of metrics tell which way is better") {
    using runlens::detail::is_more_better;
    CHECK(is_more_better("loss_metrics/global_avg_loss") == false);
    CHECK(is_more_better("perf/step_time_seconds") == false);
    CHECK(is_more_better("perf/per_device_tflops_per_sec") == true);
    CHECK(is_more_better("validation/epoch_roc_auc") == true);
    CHECK(is_more_better("loss_scale") == std::nullopt);
    CHECK(is_more_better("lr") == std::nullopt);
}

TEST_CASE("a record of each schema opens whole") {
    for (char const* const name :
         {"record_schema_1.json", "record_schema_2.json", "record_schema_3.json"}) {
        CAPTURE(name);
        auto const path = std::filesystem::path{RUNLENS_FIXTURES} / name;
        auto const record = runlens::load_record(path);
        CHECK(record.profile.value().straggler.rank == 1);
        CHECK(record.description.value().host == "node-1");
        // Later schemas may add keys, but may not lose or change one.
        for (auto const& change :
             diff(runlens::detail::load_json(path, {}), runlens::config{record})) {
            CAPTURE(change.path);
            CHECK((change.kind == runlens::change_kind::added || change.path == "schema"));
        }
    }
}

TEST_CASE("a record that is newer, or unsound, is refused") {
    auto const refusal = [](char const* change) {
        runlens::config stored{with_steps({100})};
        stored.apply_override(change);
        return test::error_from([&] { read_record(stored); });
    };
    CHECK(refusal("schema=4").code() == runlens::error_code::unsupported);
    CHECK_CONTAINS(refusal("schema=4").what(), "use a newer one");
    CHECK_CONTAINS(refusal("kind=other").what(), "not a run record");
    CHECK_CONTAINS(refusal("profile.steps[0].time_ns=99").what(), "do not add up");
}

TEST_CASE("a key that a later release added is a diagnostic") {
    runlens::config stored{with_steps({100, 200})};
    stored.apply_override("profile.steps[1].joules=5");
    stored.apply_override("advice=[]");
    auto const record = read_record(runlens::config{stored.value()});
    CHECK(record.profile.value().steps.at(1).time_ns == 200);
    REQUIRE(test::codes(record.diagnostics) == "unknown_key");
    CHECK(record.diagnostics[0].count == 2);

    runlens::config described{runlens::run_description{.runlens_version = "9"}};
    described.apply_override("compute.racks=2");
    CHECK_CONTAINS(read_description(runlens::config{described.value()}).diagnostics.at(0).message,
                   "compute.racks");
}

TEST_CASE("a file has the keys of its format, in their order, whatever the structs have") {
    using runlens::detail::stored_object;
    std::array const format{stored_object{"", "b rows a"}, stored_object{"rows", "x"}};
    auto const live =
        boost::json::parse(R"({"a": {"free": 1}, "new": 2, "rows": [{"x": 3, "y": 4}], "b": 5})");
    CHECK(runlens::to_json(runlens::detail::in_stored_form(live, format), {.indent = 0}) ==
          R"({"b":5,"rows":[{"x":3}],"a":{"free":1}})");
}

TEST_CASE("the words that records store keep their spellings") {
    auto const words = [](auto const& named) {
        std::string text;
        for (auto const& [value, name] : named) {
            text.append(name).append(" ");
        }
        return text;
    };
    using namespace runlens;
    CHECK(words(enumerators<file_role>)
              .starts_with("description config rank_table metrics trace snapshot dump skipped "));
    CHECK(words(enumerators<straggler_verdict>).starts_with("straggler none unknown "));
    CHECK(words(enumerators<activity_kind>).starts_with("kernel host late_start "));
    CHECK(words(enumerators<slice_kind>).starts_with("computation communication memory host "));
    CHECK(words(enumerators<kernel_type>).starts_with("computation communication memory "));
    CHECK(words(enumerators<idle_class>).starts_with("host_wait kernel_wait other "));
    CHECK(words(enumerators<idle_cause>)
              .starts_with("data_loader synchronizing_call launch_call runtime_call host_operator "
                           "annotation python_frame untraced_code between_kernels stream_event "
                           "unrecorded_work no_launch_record queued "));
    CHECK(words(enumerators<sink_kind>)
              .starts_with("data_loader synchronization launch_bound host_stall between_kernels "
                           "held_up no_launch_record pageable_copies other_copies communication "
                           "edge_gap uneven_ranks "));
}

TEST_CASE("a comparison gives a page without its records") {
    auto const page = to_html(diff_runs(with_steps({10, 10, 10}), with_steps({20, 20, 20})));
    CHECK_CONTAINS(page, R"("title":"Time per step")");
    CHECK(page.find("Typical steps") == std::string::npos);
}
