// XPlane profiles, and what tests/cli/test_metrics.py cannot reach through the tool.

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/traces.hpp"

#include <runlens/analysis/breakdown.hpp>
#include <runlens/core/detail/crc32c.hpp>
#include <runlens/metrics/collect_metrics.hpp>
#include <runlens/metrics/detail/sha256.hpp>
#include <runlens/metrics/profile_metrics.hpp>
#include <runlens/metrics/xlml_rows.hpp>
#include <runlens/trace/listed_devices.hpp>

#include <protozero/pbf_writer.hpp>

namespace {

using stat_list =
    std::vector<std::pair<std::string, std::variant<std::int64_t, double, std::string>>>;

struct plane_event {
    std::string name;
    std::int64_t offset_ps;
    std::int64_t duration_ps;
    stat_list stats{};
};

/// Writes an XSpace with one plane. Spaces join by concatenation.
class plane_writer {
public:
    explicit plane_writer(std::string const& name, stat_list const& stats = {}) {
        protozero::pbf_writer{plane_}.add_string(2, name);
        add_stats(plane_, 6, stats);
    }

    plane_writer& line(std::string const& name, std::vector<plane_event> const& events) {
        std::string line;
        protozero::pbf_writer{line}.add_int64(1, ++next_id_);
        protozero::pbf_writer{line}.add_string(2, name);
        protozero::pbf_writer{line}.add_int64(3, 1000);
        for (auto const& event : events) {
            std::string bytes;
            protozero::pbf_writer{bytes}.add_int64(1, define(4, event.name));
            protozero::pbf_writer{bytes}.add_int64(2, event.offset_ps);
            protozero::pbf_writer{bytes}.add_int64(3, event.duration_ps);
            add_stats(bytes, 4, event.stats);
            protozero::pbf_writer{line}.add_message(4, bytes);
        }
        protozero::pbf_writer{plane_}.add_message(3, line);
        return *this;
    }

    [[nodiscard]] std::string space() const {
        std::string bytes;
        protozero::pbf_writer{bytes}.add_message(1, plane_ + names_);
        return bytes;
    }

private:
    std::int64_t define(std::uint32_t table, std::string const& name) {
        std::string metadata;
        protozero::pbf_writer{metadata}.add_string(2, name);
        std::string entry;
        protozero::pbf_writer{entry}.add_int64(1, ++next_id_);
        protozero::pbf_writer{entry}.add_message(2, metadata);
        protozero::pbf_writer{names_}.add_message(table, entry);
        return next_id_;
    }

    void add_stats(std::string& owner, std::uint32_t field, stat_list const& stats) {
        for (auto const& [name, value] : stats) {
            std::string bytes;
            protozero::pbf_writer stat{bytes};
            stat.add_int64(1, define(5, name));
            if (auto const* const text = std::get_if<std::string>(&value)) {
                stat.add_int64(7, define(5, *text));
            } else if (auto const* const real = std::get_if<double>(&value)) {
                stat.add_double(2, *real);
            } else {
                stat.add_int64(4, std::get<std::int64_t>(value));
            }
            protozero::pbf_writer{owner}.add_message(field, bytes);
        }
    }

    std::string plane_;
    std::string names_;
    std::int64_t next_id_ = 0;
};

constexpr std::int64_t ms = 1'000'000'000;

std::string gpu_profile() {
    return plane_writer{"/device:GPU:2", {{"device_vendor", "Nvidia"}, {"core_count", 4}}}
               .line("Stream #13(Compute)", {{"gemm", 1499, 2001, {{"correlation_id", 5}}}})
               .line("Stream #14(MemcpyH2D)",
                     {{"copy", 9000, 1000, {{"memcpy_details", "kind:1 size:64 async:1"}}}})
               .line("XLA Ops", {{"derived", 0, 20'000}})
               .space() +
           plane_writer{"/host:CPU"}
               .line("main", {{"cuLaunchKernel", 0, 1000, {{"correlation_id", 5}}},
                              {"train", 0, 3 * ms, {{"step_num", 1}}}})
               .space();
}

std::string tpu_profile() {
    return plane_writer{"/device:TPU:0",
                        {{"device_type_string", "TPU v5"},
                         {"peak_teraflops_per_second", 2.0},
                         {"peak_hbm_bw_gigabytes_per_second", 10.0}}}
               .line("XLA Ops", {{"fusion.1",
                                  0,
                                  2 * ms,
                                  {{"flops", 2'000'000'000}, {"bytes_accessed", 10'000'000}}},
                                 {"fusion.2", 2 * ms, ms, {{"hlo_category", "all-reduce fusion"}}},
                                 {"copy-done.3", 7 * ms, ms}})
               .line("Async XLA Ops", {{"async-copy", 0, 9 * ms}})
               .line("Steps", {{"0", 0, 4 * ms}, {"1", 4 * ms, 6 * ms}})
               .space() +
           plane_writer{"/device:TPU:0 SparseCore 1"}
               .line("XLA Ops", {{"gather", 0, 9 * ms}})
               .space();
}

} // namespace

TEST_CASE("a GPU profile's streams are its work") {
    auto const trace = test::read_text(test::gzip(gpu_profile()), {.strict = true});
    REQUIRE(trace.device_events.size() == 2);
    auto const kernel = trace.device_events[0];
    CHECK(kernel.device == 2);
    CHECK(interval_at(trace, kernel.row) == runlens::interval{1001, 1004});
    CHECK(name_at(trace, kernel.launch) == "cuLaunchKernel");
    CHECK(trace.events.kind[trace.device_events[1].row] == runlens::event_kind::copy);
    CHECK(integer_argument(trace, trace.device_events[1].row, "bytes") == 64);
    CHECK(listed_devices(trace).at(0) ==
          runlens::device_info{.id = 2, .name = "Nvidia GPU", .multiprocessors = 4});

    auto const figures = measure_profile(trace);
    CHECK(figures.average_step_ms == 3);
    CHECK_FALSE(figures.flop_utilization);
}

TEST_CASE("a TPU profile's operations are typed and measured") {
    auto const trace = test::read_text(tpu_profile());
    auto const device = break_down(trace).at(0);
    CHECK(device.events == 3);
    CHECK(device.compute_ns == 2'000'000);
    CHECK(device.communication_ns == 1'000'000);
    CHECK(device.exposed_memory_ns == 1'000'000);

    auto const figures = measure_profile(trace);
    CHECK(figures.average_step_ms == 5);
    CHECK(figures.busy_share == 0.5);
    CHECK(figures.flop_utilization.value() == doctest::Approx(0.25));
    CHECK(figures.bandwidth_utilization.value() == doctest::Approx(0.25));
    CHECK_FALSE(
        measure_profile(test::read_text(plane_writer{"/device:TPU:0"}.space())).average_step_ms);
}

TEST_CASE("a damaged profile gives whole planes or an error") {
    auto const whole = gpu_profile();
    CHECK(test::codes(test::read_text(whole.substr(0, whole.size() - 1)).diagnostics) ==
          "truncated");
    CHECK_CONTAINS(test::error_from([&] { test::read_text(whole.substr(0, 60)); }).what(),
                   "XPlane profile is damaged");
    CHECK_CONTAINS(
        test::error_from([&] { test::read_text(whole, {.limits = {.profile_bytes = 10}}); }).what(),
        "profile_bytes");

    test::dice dice{10};
    for (int round = 0; round < 2000; ++round) {
        auto bytes = whole;
        bytes[dice.below(bytes.size())] = static_cast<char>(dice.bits());
        try {
            auto const figures = measure_profile(test::read_text(bytes));
            REQUIRE(figures.device_count <= 1);
        } catch (runlens::error const& failure) {
            REQUIRE(failure.code() == runlens::error_code::wrong_format);
        }
    }
}

TEST_CASE("profiles pair with runs by order, and join their folder's run") {
    test::scratch_folder folder;
    auto const line = std::string{R"({"metrics": {"a": 1}, "dimensions": {}})"} + '\n';
    runlens::metric_config const config{
        .json_lines = {{folder.write("runs.jsonl", line + line)}},
        .profile = {{{folder.write("gpu.pb", gpu_profile()),
                      folder.write("tb/plugins/profile/1/h.xplane.pb", tpu_profile())}}}};
    auto const runs = runlens::run_metric_config(config, {.strict = true}).runs;
    CHECK(runs.at(0).dimensions.at("profile/Device Type") == "Nvidia GPU");
    CHECK(runs.at(1).dimensions.at("profile/Device Type") == "TPU v5");
    CHECK(runs.at(1).metrics.at("profile/Device Busy (%)") == 50);

    folder.write("tb/log.jsonl", R"({"loss": 2})");
    CHECK(runlens::collect_metrics({folder.path() / "tb"}).runs.at(0).sources.size() == 2);
    CHECK_CONTAINS(test::error_from([] { runlens::collect_metrics({"gs://bucket/a"}); }).what(),
                   "need libcurl");
}

TEST_CASE("row ids are XLML's, and do not collide") {
    CHECK(runlens::run_uuid("abc", 0) ==
          "56abfbd7d2ea606e667945422de5a368b8b0272b8f29081cb058b594dd7e3249");
    CHECK(runlens::detail::sha256_hex("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq") ==
          "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
    CHECK(runlens::run_uuid("a1", 1) != runlens::run_uuid("a", 11));
    runlens::metrics_result const result{.runs = {{.metrics = {{"a", 1}}}}};
    CHECK(to_xlml_rows(result).metric_history.at(0).job_uuid !=
          to_xlml_rows(result).metric_history.at(0).job_uuid);
}

TEST_CASE("both checksums are CRC-32C") {
    CHECK(runlens::detail::portable_crc32c("123456789") == 0xE3069283);
    for (std::string bytes; bytes.size() < 40; bytes += static_cast<char>(bytes.size() * 37)) {
        CHECK(runlens::detail::crc32c(bytes) == runlens::detail::portable_crc32c(bytes));
    }
}
