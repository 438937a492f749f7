#include "support/checks.hpp"
#include "support/configs.hpp"
#include "support/files.hpp"

#include <runlens/device/device_info.hpp>
#include <runlens/device/launcher.hpp>
#include <runlens/device/rank_table.hpp>
#include <runlens/format/json.hpp>

using runlens::device_key;
using runlens::error_code;
using test::yaml;

namespace {

using rank_list = std::vector<std::int64_t>;

std::string const two_servers = R"([
  {"server_id": "a", "server_ip": "10.0.0.1", "host_ip": "x", "device": [{"device_id": "0", "rank_id": "0", "device_ip": "192.1.1.1"}]},
  {"server_id": "b", "device": [{"device_id": 0, "rank_id": 1, "device_ip": "192.*.1.1"}, {"device_id": "7", "rank_id": 2}]}])";

runlens::device_registry registry_of(std::string const& servers) {
    runlens::device_registry registry;
    registry.put(yaml(servers));
    return registry;
}

template <class Call>
error_code code_from(Call call) {
    return test::error_from(call).code();
}

} // namespace

TEST_CASE("a device is its server and its id") {
    auto registry = registry_of(two_servers);
    CHECK(registry.rank_ids() == rank_list{0, 1, 2});
    CHECK(registry.device_count() == 3);
    CHECK(registry.get(0).server_ip == "10.0.0.1");
    CHECK(registry.select({2, 1}).at(0) == runlens::device_record{2, 1, "b", 7});
    CHECK(registry.device_of(1) == device_key{1, 0});
    CHECK(registry.rank_of({0, 0}) == 0);
    CHECK(registry.rank_of(7) == 2);
    CHECK(registry.diagnostics().empty());

    auto const ambiguous = test::error_from([&] { return registry.rank_of(0); });
    CHECK(ambiguous.code() == error_code::ambiguous_device);
    CHECK_CONTAINS(ambiguous.what(), "rank 0 on server 0, rank 1 on server 1");
    CHECK(code_from([&] { return registry.rank_of({0, 7}); }) == error_code::unknown_device);
    CHECK(code_from([&] { return registry.select({0, 3}); }) == error_code::unknown_rank);

    registry.record_steps({{{0, 0}, 5}});
    registry.record_graph_names({{1, {"g"}}});
    CHECK(registry.get(0).total_step_num == 5);
    CHECK(registry.get(1).total_step_num == 0);
    CHECK(registry.get(1).graph_names == test::strings{"g"});
}

TEST_CASE("one unregistered device is rank 0, and several are an error") {
    runlens::device_registry registry;
    CHECK(code_from([&] {
              registry.record_steps({{{{}, 3}, 10}, {{{}, 4}, 10}});
          }) == error_code::unknown_device);
    CHECK(registry.device_count() == 0);
    registry.record_steps(3, 10);
    CHECK(registry.all() ==
          std::vector{runlens::device_record{.server = 0, .device_id = 3, .total_step_num = 10}});
}

TEST_CASE("each fault has its own code, and changes nothing") {
    auto registry = registry_of(two_servers);
    auto const before = registry.all();
    auto const after_a_good_one = [&](std::string const& device) {
        return code_from([&] {
            registry.put(yaml("[{device: [{device_id: 0, rank_id: 3}, " + device + "]}]"));
        });
    };
    CHECK(after_a_good_one("{device_id: 1, rank_id: '0'}") == error_code::duplicate_rank);
    CHECK(after_a_good_one("{device_id: '0', rank_id: 4}") == error_code::duplicate_device);
    for (char const* device : {"{device_id: 1, rank_id: x}", "{device_id: 1, rank_id: '-1'}",
                               "{device_id: 1, rank_id: 5.9}", "{rank_id: 4}", "a"}) {
        CHECK(after_a_good_one(device) == error_code::malformed_entry);
    }
    CHECK(code_from([&] { registry.put(yaml("[a]")); }) == error_code::malformed_entry);
    CHECK(code_from([&] { registry.put(yaml("[{instance_list: []}]")); }) ==
          error_code::malformed_entry);
    CHECK(code_from([&] {
              registry.record_graph_names({{0, {"g"}}, {7, {"g"}}});
          }) == error_code::unknown_rank);
    CHECK(code_from([&] {
              registry.record_steps({{{0, 0}, 1}, {{1, 9}, 1}});
          }) == error_code::unknown_device);
    CHECK(registry.all() == before);
    CHECK_CONTAINS(test::error_from([] {
                       registry_of("- device:\n  - {device_id: 0,\n     rank_id: x}");
                   }).what(),
                   "case:3:6: [0].device[0].rank_id");

    registry.put(yaml("[{server_id: b, device: [{device_id: 0, rank_id: 5}]}]"));
    CHECK(registry.device_of(5) == device_key{2, 0});
    CHECK(test::codes(registry.diagnostics()) == "server_repeated ranks_missing");
    CHECK(registry.diagnostics().back().message == "no device for 2 ranks: 3-4");
}

TEST_CASE("every version of rank table is read") {
    auto const table = [](std::string const& text) { return runlens::read_rank_table(yaml(text)); };
    auto const old =
        table("group_list: [{instance_list: [{server_id: a, rank_id: '1', devices: [{device_id: "
              "'1'}]}, {server_id: a, rank_id: '0', devices: [{device_id: '0'}]}]}]");
    CHECK(old.version == "0.1");
    CHECK(old.registry.device_of(1) == device_key{0, 1});
    CHECK(old.diagnostics.empty());

    auto const pods = table("group_list: [{instance_list: [{server_id: a, devices: [{device_id: "
                            "4}, {device_id: 7}]}, {server_id: b, devices: [{device_id: 4}]}]}]");
    CHECK(pods.registry.device_of(2) == device_key{1, 4});
    CHECK(test::codes(pods.diagnostics) == "rank_assumed");

    auto const super_pod = table("{version: '1.2', server_count: '3', super_pod_list: "
                                 "[{server_list: [{server_id: a}]}], server_list: " +
                                 two_servers + "}");
    CHECK(super_pod.registry.device_count() == 3);
    CHECK(test::codes(super_pod.diagnostics) == "count_mismatch");
    CHECK_CONTAINS(check_addresses(super_pod.registry).at(0).message, "rank 1 on server b");

    auto const flat = table("{version: '2.0', rank_count: 2, rank_list: [{rank_id: 0, device_id: "
                            "0}, {rank_id: 1, device_id: 0}]}");
    CHECK(flat.registry.get(1) == runlens::device_record{.rank_id = 1});
    CHECK(code_from([&] { return flat.registry.rank_of(0); }) == error_code::ambiguous_device);

    CHECK(code_from([&] { table("status: initializing"); }) == error_code::not_ready);
    CHECK(code_from([&] { table("a: 1"); }) == error_code::wrong_format);
    CHECK_CONTAINS(test::error_from([&] { table("{version: '3.0', rank_list: []}"); }).what(),
                   "version 3.0 is not supported");
}

TEST_CASE("a process finds its place from the innermost launcher") {
    auto const place = [](runlens::environment const& variables) {
        auto info = runlens::to_value(runlens::detect_launch(variables)).as_object();
        std::string text;
        for (auto const& member : info) {
            text += member.value().is_array()
                        ? std::to_string(member.value().as_array().size()) + " diagnostics"
                        : runlens::to_json(member.value()) + " ";
        }
        return text;
    };
    runlens::environment variables;
    CHECK(place(variables) == R"("none" 0 1 0 1 0 1 0 diagnostics)");
    variables.insert({{"SLURM_PROCID", "18"},
                      {"SLURM_NTASKS", "99"},
                      {"SLURM_STEP_NUM_TASKS", "20"},
                      {"SLURM_LOCALID", "2"},
                      {"SLURM_NODEID", "2"},
                      {"SLURM_STEP_NUM_NODES", "3"},
                      {"SLURM_STEP_TASKS_PER_NODE", "8(x2),4"}});
    CHECK(place(variables) == R"("slurm" 18 20 2 4 2 3 0 diagnostics)");
    variables.insert({{"OMPI_COMM_WORLD_RANK", "5"},
                      {"OMPI_COMM_WORLD_SIZE", "8"},
                      {"OMPI_COMM_WORLD_LOCAL_RANK", "1"},
                      {"OMPI_COMM_WORLD_LOCAL_SIZE", "4"},
                      {"OMPI_COMM_WORLD_NODE_RANK", "1"}});
    CHECK(place(variables) == R"("open_mpi" 5 8 1 4 null 2 1 diagnostics)");

    test::scratch_folder folder;
    variables.insert(
        {{"RANK_ID", "2"},
         {"DEVICE_ID", "7"},
         {"RANK_TABLE_FILE", folder.write("hccl.json", "{\"server_list\": " + two_servers + "}")}});
    CHECK(place(variables) == R"("ascend" 2 3 1 2 1 2 0 diagnostics)");
    folder.write("hccl.json", R"({"status": "initializing"})");
    CHECK(place(variables) == R"("ascend" 2 null 7 null null null 1 diagnostics)");

    variables.insert({{"RANK", "9"},
                      {"WORLD_SIZE", "12"},
                      {"LOCAL_RANK", "x"},
                      {"LOCAL_WORLD_SIZE", "4"},
                      {"GROUP_RANK", "1"},
                      {"GROUP_WORLD_SIZE", "2"}});
    CHECK(place(variables) == R"("torchrun" 9 12 null 4 1 2 1 diagnostics)");

    variables = {{"WORLD_SIZE", "12"}};
    CHECK(place(variables) == R"("other" null 12 null null null null 0 diagnostics)");
    variables.insert({{"RANK", "9"},
                      {"LOCAL_RANK", "1"},
                      {"LOCAL_SIZE", "4"},
                      {"CROSS_RANK", "1"},
                      {"CROSS_SIZE", "2"}});
    CHECK(place(variables) == R"("deepspeed" 9 12 1 4 1 2 0 diagnostics)");
}

TEST_CASE("nvcc's list of architectures is read") {
    CHECK(runlens::parse_architectures("800, 900,1200") ==
          test::strings{"sm_80", "sm_90", "sm_120"});
    CHECK(runlens::parse_architectures("").empty());
    CHECK_THROWS_AS(runlens::parse_architectures("ampere"), runlens::error);
}

TEST_CASE("a rank table is written with its devices") {
    runlens::rank_table const table{.registry = registry_of(two_servers)};
    CHECK(runlens::to_value(table).at("registry") == runlens::to_value(table.registry.all()));
}
