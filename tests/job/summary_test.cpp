#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/traces.hpp"

#include <runlens/format/json.hpp>
#include <runlens/job/summarize_traces.hpp>

namespace {

std::string rank_file(int rank, int world) {
    return test::document(
        {{}}, fmt::format(R"("distributedInfo": {{"rank": {}, "world_size": {}}},)", rank, world));
}

/// `rank:file name` for each row.
std::string roster(runlens::trace_summary const& summary) {
    test::strings rows;
    for (auto const& rank : summary.ranks) {
        rows.push_back(
            fmt::format("{}:{}", rank.rank, std::filesystem::path{rank.file}.filename().string()));
    }
    return fmt::format("{}", fmt::join(rows, " "));
}

} // namespace

TEST_CASE("a rank is read from the file's name, then from the nearest folder") {
    using runlens::rank_in_path;
    CHECK(rank_in_path("/a/rank7.json") == 7);
    CHECK(rank_in_path("/a/rank_1/sampled_rank-012.json.gz") == 12);
    CHECK(rank_in_path("/rank1/RANK_2/out/trace_view.json") == 2);
    CHECK(rank_in_path("/ranks/ranked_rank3.json") == 3);
    CHECK_FALSE(rank_in_path("/8rank/rank--1/rank5/../worker0.json"));
    CHECK_FALSE(rank_in_path("/rank99999999999999999999.json"));
}

TEST_CASE("distributedInfo beats the name, the name beats the order, and no file is lost") {
    test::scratch_folder folder;
    auto const anonymous = test::document({{}});
    folder.write("a.json", anonymous);
    folder.write("b.json", anonymous);
    folder.write("rank9.json", rank_file(0, 4));
    folder.write("sub/rank-2.json.gz", test::gzip(anonymous));
    folder.write("z.tmp", rank_file(2, 4));

    auto const summary = runlens::summarize_traces(folder.path());
    CHECK(roster(summary) == "0:rank9.json 1:a.json 2:rank-2.json.gz 2:z.tmp 3:b.json");
    CHECK(test::codes(summary.diagnostics) == "rank_assumed rank_assumed rank_repeated");
    CHECK(summary.ranks[1].rank_from == runlens::rank_origin::order);
    CHECK(summary.ranks[2].rank_from == runlens::rank_origin::path);
    CHECK(roster(runlens::summarize_traces({folder.path() / "b.json", folder.path() / "a.json"})) ==
          "0:a.json 1:b.json");
}

TEST_CASE("missing ranks are listed, unless one file was asked for") {
    test::scratch_folder folder;
    auto const one = folder.write("a.json", rank_file(1, 1'000'000'000));
    folder.write("b.json", rank_file(4, 1'000'000'000));
    CHECK(runlens::summarize_traces(folder.path()).diagnostics.at(0).message ==
          "no trace for 999999998 ranks: 0, 2-3, 5-999999999");
    CHECK(runlens::summarize_traces(one).diagnostics.empty());
}

TEST_CASE("a foreign file is skipped in a folder and refused when named") {
    test::scratch_folder folder;
    auto const notes = folder.write("notes.txt", "hello");
    CHECK_CONTAINS(test::error_from([&] { runlens::summarize_traces(folder.path()); }).what(),
                   "no trace found");

    auto const good = folder.write("trace.json", rank_file(0, 1));
    auto const summary = runlens::summarize_traces(folder.path());
    CHECK(roster(summary) == "0:trace.json");
    CHECK_CONTAINS(summary.diagnostics.at(0).message, "notes.txt: it is no kind of file");
    CHECK(test::error_from([&] {
              runlens::summarize_traces({good, notes});
          })
              .where()
              .file == notes);
    CHECK(test::error_from([&] {
              runlens::summarize_traces(folder.path(), {.job = {.read = {.strict = true}}});
          }).code() == runlens::error_code::strict);
}

TEST_CASE("a trace without device events loads, and says so") {
    test::scratch_folder folder;
    auto const summary =
        runlens::summarize_traces(folder.write("cpu.json", test::document({{.cat = "cpu_op"}})));
    CHECK(summary.ranks.at(0).devices.empty());
    CHECK(test::codes(summary.diagnostics) == "no_device_events");
}

TEST_CASE("the result does not depend on the threads, and progress reaches the end") {
    test::scratch_folder folder;
    simulator::job const job{{.ranks = 6, .steps = 1, .layers = 2}};
    for (int rank = 0; rank < 6; ++rank) {
        folder.write(std::to_string(5 - rank), test::gzip(test::simulate_rank(job, rank).text));
    }
    folder.write("weights.bin", std::string(300'000, 'w'));

    std::vector<runlens::job_progress> reports;
    auto const parallel = runlens::summarize_traces(
        folder.path(), {.job = {.threads = 4, .on_progress = [&](auto const& state) {
                                    reports.push_back(state);
                                }}});
    CHECK(runlens::to_json(parallel) ==
          runlens::to_json(runlens::summarize_traces(folder.path(), {.job = {.threads = 1}})));
    CHECK(roster(parallel) == "0:5 1:4 2:3 3:2 4:1 5:0");
    CHECK(parallel.ranks[0].simulated);
    CHECK(parallel.ranks[0].hardware.at(0).name == "Simulated GPU");
    CHECK(reports.back().files_done == 7);
    CHECK(reports.back().bytes_done == reports.back().bytes);
}
