#include "support/checks.hpp"

#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/csv.hpp>
#include <runlens/format/units.hpp>
#include <runlens/report/text/metrics_tables.hpp>
#include <runlens/report/text/trace_tables.hpp>
#include <runlens/report/trace_text.hpp>

#include <sstream>

namespace {

runlens::trace_summary job_of(int ranks, std::string const& kernel) {
    runlens::trace_summary summary;
    for (int rank = 0; rank < ranks; ++rank) {
        auto& row = summary.ranks.emplace_back();
        row.rank = rank;
        row.devices = {
            {.events = 1, .span_ns = 2000, .idle_ns = 1000 - rank, .compute_ns = 1000 + rank}};
        row.kernels = {
            {.name = kernel + std::to_string(rank), .count = 1, .total_ns = 1000 + rank}};
    }
    return summary;
}

} // namespace

TEST_CASE("figures are written in readable units") {
    CHECK(runlens::format_duration(0) == "0 ns");
    CHECK(runlens::format_duration(999) == "999 ns");
    CHECK(runlens::format_duration(9'996) == "10.0 us");
    CHECK(runlens::format_duration(999'600) == "1.00 ms");
    CHECK(runlens::format_duration(-464'594'000) == "-465 ms");
    CHECK(runlens::format_duration(4e12) == "4000 s");
    CHECK(runlens::format_bytes(19'267'584) == "19.3 MB");
    CHECK(runlens::format_percent(0.4731) == "47.3%");
    CHECK(runlens::format_percent(1e-6) == "<0.1%");
    CHECK(runlens::format_percent(std::nullopt) == "-");
    CHECK(runlens::format_count(-123'456) == "-123,456");
    CHECK(runlens::format_count(1'000'000) == "1,000,000");
}

TEST_CASE("the overview fits a screen for any job, and shows the extremes") {
    auto const text = runlens::to_text(job_of(1000, std::string(500, 'k')));
    CHECK(std::count(text.begin(), text.end(), '\n') <= 40);
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) {
        CHECK(runlens::detail::count_characters(line) <= 120);
    }
    CHECK_CONTAINS(text, "1,000 ranks: 1,000 device events");
    CHECK_CONTAINS(text, "\n 999 ");
    CHECK_CONTAINS(text, "(992 more)");
    CHECK_CONTAINS(text, "No communication");
}

TEST_CASE("a view shows both ends of a long name, made harmless") {
    auto const name = std::string(200, 'k') + "\x1B[2J";
    auto const text = runlens::to_text(job_of(30, name), {.views = {runlens::trace_view::kernels}});
    CHECK_CONTAINS(text,
                   "  " + std::string(79, 'k') + "…" + std::string(30, 'k') + "\\u001b[2J0\n");
    CHECK(text.find('\x1B') == std::string::npos);
}

TEST_CASE("a view's table has a row per rank") {
    auto const table = runlens::view_table(job_of(2, "k"), runlens::trace_view::kernels);
    CHECK(runlens::to_csv(table) ==
          "rank,name,type,count,total_ns,mean_ns,stddev_ns,min_ns,max_ns,share\n"
          "0,k0,computation,1,1000,0.0,,0,0,\n1,k1,computation,1,1001,0.0,,0,0,\n");
}

TEST_CASE("a series is a table with a row for each point") {
    runlens::metrics_result const result{.runs = {{.series = {{"loss", {{1, 0.5}, {2, 0.25}}}}}}};
    CHECK(series_table(result).rows.size() == 2);
    CHECK_CONTAINS(to_csv(series_table(result)), "loss,2,0.25");
}
