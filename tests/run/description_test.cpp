// The cases that need git are in tests/cli/test_describe.py.

#include "support/checks.hpp"
#include "support/configs.hpp"
#include "support/files.hpp"

#include <runlens/core/detail/redaction/secret_names.hpp>
#include <runlens/format/from_value.hpp>
#include <runlens/format/json.hpp>
#include <runlens/run/describe_run.hpp>
#include <runlens/run/description/data_format.hpp>
#include <runlens/run/description/load_description.hpp>
#include <runlens/run/description/redact.hpp>

namespace {

runlens::run_description described(runlens::describe_options options) {
    options.source_folders = {"/"};
    options.variables = {};
    return runlens::describe_run({"train"}, nullptr, options);
}

std::string redacted_line(test::strings const& words) {
    return runlens::detail::joined(runlens::redact_arguments(words), "|");
}

} // namespace

TEST_CASE("what is absent is left out, and seed 0 is not absent") {
    auto const written = runlens::config{described({.random_seed = 0})};
    CHECK(written.keys() == test::strings{"schema", "runlens_version", "command", "random_seed",
                                          "frameworks", "compiler", "host", "compute",
                                          "diagnostics"});
    CHECK(test::compact(written.at("compute")) == R"({"num_nodes":1})");
}

TEST_CASE("a config may be a struct or a tree, and always saves") {
    struct settings {
        double clip = HUGE_VAL;
        std::optional<int> warmup;
        std::string api_key = "k";
    };
    std::array const argv{"./train", "a b", "it's", "", "\n\xFF"};
    auto const run = runlens::describe_run(static_cast<int>(argv.size()), argv.data(), settings{},
                                           {.source_folders = {"/"}, .variables = {}});
    CHECK(run.command == R"(./train 'a b' 'it'\''s' '' $'\x0a\xff')");
    CHECK(runlens::to_json(run.config, {.indent = 0}) ==
          R"({"clip":"inf","warmup":null,"api_key":"REDACTED"})");
    CHECK(test::codes(run.diagnostics) == "value_lost");
    CHECK(runlens::serialize(run, runlens::file_format::json).diagnostics.empty());
    CHECK(runlens::describe_run({}, test::yaml("token: t"),
                                {.source_folders = {"/"}, .redact_secrets = false})
              .config.value()
              .at("token") == "t");
}

TEST_CASE("the data format comes from the extension") {
    for (auto const& [path, format] : {std::pair{" A.CSV ", "csv"},
                                       {"a.csv.gz", "csv"},
                                       {"s3://b/a.tsv?v=1.json", "tsv"},
                                       {"a.xlsx", "excel"},
                                       {"a.h5", "hdf5"},
                                       {"parts.parquet/", "parquet"},
                                       {"hf://x/y", "hf"},
                                       {"ludwig://mnist", "ludwig"},
                                       {"a?.jsonl.zst", "jsonl"}}) {
        CHECK(runlens::data_format_of(path) == format);
    }
    for (char const* path : {"a.pkl", "a.gz", "data.csv/folder", "csv", ""}) {
        CHECK_FALSE(runlens::data_format_of(path));
    }
    auto const folder = described({.dataset = "images"});
    CHECK_FALSE(folder.data_format);
    CHECK(test::codes(folder.diagnostics) == "data_format_unknown");
    CHECK(described({.dataset = "a.pkl", .data_format = "pickle"}).data_format == "pickle");
    CHECK(described({.training_set = "a.xls", .test_set = "b.xlsx", .data_format = "auto"})
              .data_format == "excel");
}

TEST_CASE("splits that disagree are all named") {
    auto const run =
        described({.training_set = "a.csv", .validation_set = "b.tsv", .test_set = "c.csv"});
    CHECK_FALSE(run.data_format);
    CHECK(run.diagnostics.at(0).message == "the data formats differ: training_set a.csv is csv, "
                                           "validation_set b.tsv is tsv, test_set c.csv is csv");
    CHECK(test::codes(described({.dataset = "a.csv", .test_set = "b.tsv"}).diagnostics) ==
          "data_formats_differ");
}

TEST_CASE("GPUs are recorded under Ludwig's keys") {
    runlens::gpu_inventory gpus{.status = runlens::gpu_status::available,
                                .devices = {{.name = "G", .compute_capability = std::array{8, 6}}},
                                .arch_list = {"sm_86"}};
    CHECK(
        test::compact(runlens::config{described({.gpus = gpus})}.at("compute")) ==
        R"({"num_nodes":1,"gpus_per_node":1,"arch_list":["sm_86"],"gencode_flags":"-gencode arch=compute_86,code=sm_86","devices":)"
        R"({"0":{"gpu_type":"G","device_capability":[8,6],"device_properties":{"id":0,"name":"G","compute_capability":[8,6]}}}})");
    gpus = {.status = runlens::gpu_status::driver_too_old, .reason = "too old"};
    CHECK(described({.gpus = gpus}).diagnostics.at(0).message == "too old");
}

TEST_CASE("secrets are told from look-alikes") {
    for (char const* name :
         {"--hf-token", "token", "api_key", "apiKey", "WANDB_API_KEY", "PGPASSWORD", "db.password",
          "AWS_SECRET_ACCESS_KEY", "client_secret", "Authorization", "HF_TOKEN_WRITE",
          "OPENAI_API_KEY_BACKUP", "password_prod", "AZURE_STORAGE_KEY", "GITHUB_PAT"}) {
        CHECK_MESSAGE(runlens::is_secret_name(name), name);
    }
    for (char const* name :
         {"max_tokens", "tokenizer", "--tokenizer-type", "eos_token", "pad_token_id",
          "token_dropout", "cost_per_token", "key", "sort_key", "password_file", "token.size", "",
          "pad_token_value", "token_test", "storage_key", "num_key_value", "lr_pat"}) {
        CHECK_FALSE_MESSAGE(runlens::is_secret_name(name), name);
    }
}

TEST_CASE("secrets are redacted in arguments") {
    CHECK(redacted_line({"--token", "s", "--api-key=s t", "HF_TOKEN=s", "hub.token=s",
                         "--max_tokens", "5", "token", "x"}) ==
          "--token|REDACTED|--api-key=REDACTED|HF_TOKEN=REDACTED|hub.token=REDACTED|--max_tokens|5|"
          "token|x");
    CHECK(redacted_line({"--use-auth-token", "--lr", "1", "--token", "${T}", "--password", "-s"}) ==
          "--use-auth-token|--lr|1|--token|${T}|--password|REDACTED");
    CHECK(redacted_line({"--db=pg://me:s@x/y@host:5432/db",
                         "https://h:80/a@b?v=1&X-Amz-Signature=s&token=s", "ssh://git@host/x"}) ==
          "--db=pg://me:REDACTED@host:5432/db|https://h:80/"
          "a@b?v=1&X-Amz-Signature=REDACTED&token=REDACTED|ssh://git@host/x");
    CHECK(redacted_line(
              {"-c", "A_TOKEN='s t' run  --password \"s t\" --lr 1", "Authorization: Bearer s"}) ==
          "-c|A_TOKEN=REDACTED run  --password REDACTED --lr 1|Authorization: Bearer REDACTED");
    CHECK(redacted_line(
              {"login", "hf_" + std::string(34, 'a'), "hf_model_with_a_rather_long_plain_name"}) ==
          "login|REDACTED|hf_model_with_a_rather_long_plain_name");
    CHECK(redacted_line({"--json", R"({"token":"s","lr":1})"}) ==
          R"(--json|{"token":"REDACTED","lr":1})");
    CHECK(described({.dataset = "https://me:s@host/a.csv"}).dataset ==
          "https://me:REDACTED@host/a.csv");
}

TEST_CASE("no error or diagnostic holds a secret") {
    runlens::error const failure{
        runlens::error_code::io, "no answer", {.file = "https://me:fake@h/a"}};
    CHECK(std::string{failure.what()} == "https://me:REDACTED@h/a: no answer");
    CHECK(failure.where().file == "https://me:REDACTED@h/a");

    runlens::diagnostic found{"code", R"(c.yaml:2:3: tokens.hub: expected a list, found "fake")"};
    CHECK(found.message == "c.yaml:2:3: tokens.hub: expected a list, found REDACTED");
    found.message = "secrets: cannot open: it is a folder";
    CHECK(found.message == "secrets: cannot open: it is a folder");

    try {
        runlens::from_value<std::map<std::string, int>>({{"lr", "fast"}, {"password", "fake"}});
        FAIL("it was bound");
    } catch (runlens::binding_error const& faults) {
        CHECK(faults.faults().at(0).message.ends_with(R"(found "fast")"));
        CHECK(faults.faults().at(1).message.ends_with("found REDACTED"));
        CHECK(std::string{faults.what()}.ends_with("found REDACTED"));
    }
}

TEST_CASE("secrets are redacted in trees") {
    auto const tree = test::yaml(
        "{use_auth_token: true, password: 1234, credentials: {s3: [s]}, env: [{name: HF_TOKEN, "
        "value: s}], args: [--token, s], eos_token: </s>, prompt: Basic maths}");
    CHECK(
        runlens::to_json(runlens::redact_tree(tree.value()), {.indent = 0}) ==
        R"({"use_auth_token":true,"password":"REDACTED","credentials":{"s3":["REDACTED"]},"env":[{"name":"HF_TOKEN","value":"REDACTED"}],)"
        R"("args":["--token","REDACTED"],"eos_token":"</s>","prompt":"Basic maths"})");
}

TEST_CASE("a stored description opens whole") {
    auto const path = std::filesystem::path{RUNLENS_FIXTURES} / "description_schema_1.json";
    CHECK(runlens::to_json(runlens::load_description(path)) + '\n' == test::read_file(path));
    CHECK_CONTAINS(test::error_from([] {
                       runlens::read_description(test::yaml("{schema: 2, runlens_version: x}"));
                   }).what(),
                   "use a newer one");
    CHECK(test::error_from([] { runlens::read_description(test::yaml("lr: 1")); }).code() ==
          runlens::error_code::wrong_format);
}

TEST_CASE("Ludwig's files are read, old ones too") {
    auto const run = runlens::read_description(test::yaml(R"(
ludwig_version: 0.2.1
torch_version: 2.1.0+cu121
input_data: a.csv
model_definition: {combiner: concat}
input_data_test: b.csv
compute: {num_nodes: 1, devices: {'0': {gpu_type: T4, device_capability: [7, 5], device_properties: _CudaDeviceProperties(name='T4')}}})"));
    CHECK(run.frameworks ==
          std::map<std::string, std::string>{{"ludwig", "0.2.1"}, {"torch", "2.1.0+cu121"}});
    CHECK(run.dataset == "a.csv");
    CHECK(run.config.value().at("combiner") == "concat");
    CHECK(run.extra.value().at("input_data_test") == "b.csv");
    CHECK(std::get<std::string>(run.compute.devices.value().at(0).device_properties)
              .starts_with("_Cuda"));
    CHECK(runlens::config{runlens::read_description(runlens::config{run})} == runlens::config{run});
}
