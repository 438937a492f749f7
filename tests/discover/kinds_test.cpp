#include "support/checks.hpp"
#include "support/files.hpp"

#include <runlens/discover/detail/identify.hpp>
#include <runlens/discover/path_content.hpp>
#include <runlens/io/decoded_source.hpp>

#include <set>
#include <string>
#include <vector>

namespace {

using runlens::path_content;
using runlens::detail::file_kind;

struct file_of_a_kind {
    std::string name;
    std::string bytes;
    file_kind kind;
};

std::vector<file_of_a_kind> files_of_every_kind() {
    std::string const database{"SQLite format 3\0", 16};
    std::string const mlflow_run = "mlruns/0/" + std::string(32, 'a');
    return {
        {"saved.json", R"({"kind": "runlens_run_record"})", file_kind::record},
        {"sorted.json",
         R"({"config": ")" + std::string(50'000, 'x') + R"(", "kind": "runlens_run_record"})",
         file_kind::record},
        {"snapshot", "\x80\x04}(device_traces", file_kind::memory_snapshot},
        {"dump_3", R"({"pg_config": {}, "version": "2.10"})", file_kind::flight_dump},
        {"cut.pkl", "\x80\x02}(", file_kind::cut_pickle},
        {"data.pkl", "\x80\x02}.", file_kind::other_pickle},
        {"events.out.tfevents.1", "", file_kind::event_file},
        {"run-1.wandb", ":W&B\xE1\xBE", file_kind::wandb_log},
        {"mlflow.db", database, file_kind::mlflow_database},
        {"mlflow.db-wal", "", file_kind::beside_database},
        {mlflow_run + "/metrics/loss", "1700000000000 0.5 1\n", file_kind::mlflow_log},
        {mlflow_run + "/meta.yaml", "run_id: a\n", file_kind::mlflow_note},
        {"run.sqlite", database, file_kind::profiler_database},
        {"run.nsys-rep", "", file_kind::nsight_report},
        {"host.pb", "\x0A\x0B\x12\x09/host:CPU", file_kind::xplane},
        {"1_results.json", R"({"rocprofiler-sdk-tool": []})", file_kind::rocprof_json},
        {"out.json", R"({"runlens_export": true, "traceEvents": []})", file_kind::trace_export},
        {"config.json.gz", test::gzip(R"({"traceEvents": []})"), file_kind::chrome_trace},
        {"1_kernel_trace.csv", "Kind,Agent_Id,Kernel_Name\n", file_kind::rocprof_csv},
        {"1_agent_info.csv", "Node_Id,Agent_Type\n", file_kind::rocprof_part},
        {"about.json", R"({"runlens_version": "0.2.0"})", file_kind::description},
        {"metrics.csv", "run,kind,name,value\n", file_kind::own_output},
        {"log.jsonl", R"({"log_type_name": "event", "step": 1})", file_kind::other_events},
        {"hccl_times.jsonl", "{\"step\": 1, \"ms\": 2}\n", file_kind::json_lines},
        {"state.json", R"({"log_history": []})", file_kind::trainer_state},
        {"all_results.json", R"({"loss": 1})", file_kind::json_log},
        {"a.txt", test::utf16("step;loss\r1;0,5\r"), file_kind::csv_log},
        {"table.json", R"({"server_list": []})", file_kind::rank_table},
        {"train.yaml", "lr: 1\n", file_kind::config},
        {"big.json", "version https://git-lfs.github.com/spec/v1\n", file_kind::lfs_pointer},
        {"model.pt", "PK\3\4", file_kind::archive},
        {"cut.gz", test::gzip("some text").substr(0, 12), file_kind::damaged},
        {"nothing", "", file_kind::empty},
        {"data.jsonl", "{\"text\": \"a\"}\n{\"text\": \"b\"}\n", file_kind::unknown},
    };
}

} // namespace

TEST_CASE("every kind of file is told from the others") {
    test::scratch_folder folder;
    std::set<file_kind> seen;
    for (auto const& one : files_of_every_kind()) {
        CAPTURE(one.name);
        auto const found =
            runlens::detail::identify(folder.write(one.name, one.bytes),
                                      runlens::detail::decode_with<runlens::decoded_source>, {});
        CHECK(found.kind == one.kind);
        seen.insert(found.kind);
    }
    CHECK(seen.size() > runlens::detail::file_kinds.size());
}

TEST_CASE("a path holds what its files do") {
    test::scratch_folder folder;
    auto const content_of = [&](char const* name, char const* bytes) {
        return runlens::content_at(folder.write(name, bytes));
    };
    CHECK(content_of("notes.txt", "hello") == path_content::nothing);
    CHECK(runlens::content_at(folder.path()) == path_content::nothing);
    CHECK(content_of("a.json", R"({"kind": "runlens_run_record"})") == path_content::record);
    CHECK(runlens::content_at(folder.path()) == path_content::record);
    CHECK(content_of("b.json", R"({"traceEvents": []})") == path_content::traces);
    CHECK(runlens::content_at(folder.path()) == path_content::traces);
    CHECK(content_of("c.csv", "step,loss\n1,2\n") == path_content::logs);
    CHECK(runlens::content_at(folder.path()) == path_content::run);
    CHECK(content_of("d.toml", "lr = 1") == path_content::config);
    CHECK(content_of("e.json", R"({"server_list": []})") == path_content::rank_table);
    CHECK(content_of("description.json", "{}") == path_content::description);
    CHECK(content_of("damaged.trace.json", "hello") == path_content::traces);
    CHECK_THROWS_AS(runlens::content_at(folder.path() / "gone"), runlens::error);
    CHECK_THROWS_AS(runlens::content_at("-"), runlens::error);
}
