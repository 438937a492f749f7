// tests/cli/test_trainer.py holds the files against TensorBoard, and kills a writer.

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/traces.hpp"

#include <runlens/analysis/host_time.hpp>
#include <runlens/analysis/steps.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/logging/metric_log.hpp>
#include <runlens/logging/scope_log.hpp>
#include <runlens/metrics/collect_metrics.hpp>

#include <sys/resource.h>

#include <csignal>

namespace logs_test {

struct scores {
    int step = 0;
    double loss = 0;
    std::optional<double> accuracy{};
    std::string note = "text";
    std::map<std::string, bool> flags{{"ok", true}};
};

void on_four_threads(auto work) {
    std::vector<std::thread> threads;
    for (int i = 0; i < 4; ++i) {
        threads.emplace_back(work, i);
    }
    for (auto& thread : threads) {
        thread.join();
    }
}

/// No file may grow past `bytes` while it lives.
class small_disk {
public:
    explicit small_disk(rlim_t bytes) : handler_{std::signal(SIGXFSZ, SIG_IGN)} {
        ::getrlimit(RLIMIT_FSIZE, &before_);
        rlimit const limit{bytes, before_.rlim_max};
        ::setrlimit(RLIMIT_FSIZE, &limit);
    }
    small_disk(small_disk const&) = delete;
    small_disk& operator=(small_disk const&) = delete;
    ~small_disk() {
        ::setrlimit(RLIMIT_FSIZE, &before_);
        static_cast<void>(std::signal(SIGXFSZ, handler_));
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};

TEST_CASE("the ranks of a job do not mix their points") {
    test::scratch_folder folder;
    for (int const rank : {0, 1}) {
        runlens::metric_log{folder.path(), {.rank = rank}}.add(1, "loss", rank + 0.5);
    }
    CHECK(test::read_file(folder.path() / "metrics.jsonl") == "{\"step\":1,\"loss\":0.5}\n");
    CHECK(test::read_file(folder.path() / "rank-1/metrics.jsonl") == "{\"step\":1,\"loss\":1.5}\n");
}

TEST_CASE("a step's points share a line, and a later run appends") {
    test::scratch_folder folder;
    folder.write("metrics.jsonl", R"({"step":0,"lo)");
    {
        runlens::metric_log log{folder.path(), {.flush_interval = std::chrono::hours{1}}};
        log.add(1, scores{1, 0.5});
        log.add(1, "test", scores{1, 0.25, 1});
        log.add(2, "loss", std::nan(""));
        log.add(2, "loss", -HUGE_VAL);
    }
    CHECK(test::read_file(folder.path() / "metrics.jsonl") == R"({"step":0,"lo
{"step":1,"loss":0.5,"flags/ok":1.0,"test/step":1.0,"test/loss":0.25,"test/accuracy":1.0,"test/flags/ok":1.0}
{"step":2,"loss":"NaN"}
{"step":2,"loss":"-Infinity"}
)");
}

TEST_CASE("threads share a metric log, and a full disk loses nothing that can wait") {
    test::scratch_folder const folder;
    runlens::metric_log log{folder.path()};
    bool was_written = true;
    {
        small_disk const full{1000};
        on_four_threads([&](int thread) {
            for (int step = 0; step < 500; ++step) {
                log.add(step, "m" + std::to_string(thread), step * 0.1);
            }
        });
        was_written = log.flush();
    }
    CHECK_FALSE(was_written);
    CHECK(test::codes(log.diagnostics()) == "write_failed write_failed");
    CHECK(log.flush());
    auto const read = runlens::collect_metrics({folder.path().string()}, {.keep_series = true});
    CHECK(test::codes(read.diagnostics).empty());
    CHECK(read.runs.at(0).series.size() == 5); // The step is one too.
    CHECK(read.runs.at(0).series.at("m3").size() == 500);
}

TEST_CASE("a folder that cannot be written to is refused at once") {
    test::scratch_folder folder;
    auto const file = folder.write("file", "");
    CHECK_CONTAINS(test::error_from([&] { runlens::metric_log const log{file}; }).what(),
                   "cannot write");
}

TEST_CASE("scopes of several threads become a trace, beside that of an earlier run") {
    test::scratch_folder folder;
    folder.write("rank-3.trace.json", "kept");
    {
        runlens::scope_log log{folder.path(), {.rank = 3, .world_size = 4}};
        for (int step = 5; step < 8; ++step) {
            auto const whole = log.step(step);
            auto const outer = log.scope(std::string{"say \"forward\""});
            on_four_threads([&](int) { auto const inner = log.scope(std::string(200, 'x')); });
        }
        CHECK(log.diagnostics().empty());
    }
    CHECK(test::read_file(folder.path() / "rank-3.trace.json") == "kept");
    auto const trace =
        test::read_text(test::read_file(folder.path() / "rank-3.2.trace.json"), {.strict = true});
    CHECK(trace.rank == 3);
    CHECK(runlens::summarize_steps(trace).steps.at(2).step == 7);
    std::map<std::string, std::int64_t> calls;
    for (auto const& row : runlens::host_time_by_range(trace)) {
        calls[row.name] = row.calls;
    }
    CHECK(calls ==
          decltype(calls){{"(none)", 3}, {"say \"forward\"", 3}, {std::string(102, 'x'), 12}});
}

TEST_CASE("scopes that do not fit are counted, and the trace says that it is cut") {
    test::scratch_folder const folder;
    std::int64_t dropped = 0;
    {
        runlens::scope_log log{folder.path(), {.rank = 0, .queue_size = 4, .most_file_bytes = 300}};
        for (int i = 0; i < 1000; ++i) {
            auto const timed = log.scope("x");
        }
        log.flush();
        for (auto const& found : log.diagnostics()) {
            dropped += found.count;
        }
    }
    auto const trace = test::read_text(test::read_file(folder.path() / "rank-0.trace.json"));
    CHECK(event_count(trace) + dropped == 1000);
    CHECK(test::codes(trace.diagnostics) == "truncated");
}

TEST_CASE("a listener hears each scope begin and end") {
    static std::string heard;
    test::scratch_folder const folder;
    runlens::scope_log log{
        folder.path(),
        {.listener = {[](char const* name) { heard += name; }, [] { heard += ';'; }}}};
    {
        auto const step = log.step(2);
        auto const scope = log.scope("a");
    }
    CHECK(heard == "ProfilerStep#2a;;");
}

TEST_CASE("the host's time is divided among ranges and phases") {
    auto const range = [](char const* name, double ts, double dur,
                          char const* cat = "user_annotation") {
        return test::event_text{name, ts, dur, "", cat};
    };
    auto const trace =
        test::trace_of({range("ProfilerStep#1", 0, 100), range("load_batch", 0, 10),
                        range("forward", 10, 30), range("layer", 10, 20), range("layer", 15, 5),
                        range("f.py(1): g", 40, 50, "python_function"), range("backward", 40, 45),
                        range("gloo:all_reduce", 80, 5)});
    std::string ranges;
    for (auto const& row : runlens::host_time_by_range(trace)) {
        ranges += fmt::format("{} {}/{}, ", row.name, row.own_ns / 1000, row.inclusive_ns / 1000);
    }
    CHECK(ranges == "backward 40/45, layer 20/20, (none) 15/15, forward 10/30, load_batch 10/10, "
                    "gloo:all_reduce 5/5, ");
    std::string phases;
    for (auto const& row : runlens::host_time_by_phase(trace)) {
        phases +=
            fmt::format("{} {}, ", runlens::enum_name(row.phase).value_or(""), row.total_ns / 1000);
    }
    CHECK(phases == "backward 40, forward 30, other 15, loading 10, communication 5, ");
}

} // namespace logs_test
