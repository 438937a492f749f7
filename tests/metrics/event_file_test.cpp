#include "support/checks.hpp"
#include "support/files.hpp"

#include <runlens/metrics/collect_metrics.hpp>
#include <runlens/metrics/readers/detail/event_file.hpp>

#include <protozero/pbf_writer.hpp>

namespace {

std::string event_record(std::int64_t step) {
    std::string event;
    {
        protozero::pbf_writer writer{event};
        writer.add_int64(2, step);
        protozero::pbf_writer summary{writer, 5};
        protozero::pbf_writer value{summary, 1};
        value.add_string(1, "loss");
        value.add_float(2, static_cast<float>(step));
    }
    auto const bytes_of = [](auto number) {
        return std::string(reinterpret_cast<char const*>(&number), sizeof number);
    };
    auto const length = bytes_of(std::uint64_t{event.size()});
    return length + bytes_of(runlens::detail::masked_crc(length)) + event +
           bytes_of(runlens::detail::masked_crc(event));
}

} // namespace

TEST_CASE("an event file cut at any byte gives its complete events") {
    auto const size = event_record(1).size();
    auto const whole = event_record(1) + event_record(2) + event_record(3);
    runlens::metrics_options const options{.keep_series = true};
    runlens::detail::tag_filter const all_tags;
    for (std::size_t cut = 0; cut <= whole.size(); ++cut) {
        CAPTURE(cut);
        std::vector<runlens::diagnostic> diagnostics;
        runlens::memory_source bytes{std::string_view{whole}.substr(0, cut)};
        runlens::detail::read_window input{bytes, 16};
        runlens::detail::run_collector run{options, all_tags};
        runlens::detail::event_file_reader{"cut", options, run, diagnostics}.read(input);
        auto const points = run.finish({{"cut"}}, diagnostics).series["loss"];
        REQUIRE(points.size() == cut / size);
        CHECK((points.empty() || points.back().value == static_cast<double>(points.size())));
        CHECK(test::codes(diagnostics) == (cut % size == 0 ? "" : "truncated"));
    }
}

TEST_CASE("a config that states no aggregation takes the caller's") {
    test::scratch_folder folder;
    auto const file =
        folder.write("events.out.tfevents.1", event_record(1) + event_record(2) + event_record(9));
    runlens::metric_config const config{.tensorboard_summary = {{.file_location = file}}};
    auto const asked =
        runlens::run_metric_config(config, {.aggregate = runlens::aggregation::median});
    CHECK(asked.runs.at(0).metrics.at("loss") == 2);
    CHECK(asked.diagnostics.empty());
    auto const assumed = runlens::run_metric_config(config);
    CHECK(assumed.runs.at(0).metrics.at("loss") == 9);
    CHECK(assumed.diagnostics.at(0).code == runlens::diagnostic_code::aggregation_assumed);
}
