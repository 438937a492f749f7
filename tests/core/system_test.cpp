#include "support/checks.hpp"
#include "support/files.hpp"

#include <runlens/core/detail/parallel_for.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/path.hpp>
#include <runlens/core/resources.hpp>
#include <runlens/core/worker_pool.hpp>

#include <numeric>
#include <thread>

TEST_CASE("an error names its place") {
    using runlens::error, runlens::error_code;
    CHECK(error{error_code::io, "bad", {"a.yaml", 3, 7, {}, "x.y"}}.what() ==
          std::string{"a.yaml:3:7: x.y: bad"});
    CHECK(error{error_code::io, "bad", {.file = "t.json", .byte = 12}}.what() ==
          std::string{"t.json: byte 12: bad"});
    CHECK(error{error_code::io, "bad"}.what() == std::string{"bad"});
}

TEST_CASE("paths are normalised") {
    using runlens::normalize_path;
    test::scoped_variable const home{"HOME", "/home/me/"};
    auto const here = std::filesystem::current_path();
    CHECK(normalize_path("~").string() == "/home/me");
    CHECK(normalize_path("~/x").string() == "/home/me/x");
    CHECK(normalize_path("~//x/").string() == "/home/me/x");
    CHECK(normalize_path("./x") == here / "x");
    CHECK(normalize_path(".") == here);
    CHECK(normalize_path("~other/.hidden") == here / "~other/.hidden");
    CHECK(normalize_path("/a/./link/../b").string() == "/a/link/../b");
    CHECK(normalize_path("/").string() == "/");
    CHECK_THROWS_AS(normalize_path(""), runlens::error);

    test::scoped_variable const homeless{"HOME", std::nullopt};
    CHECK_CONTAINS(test::error_from([] { normalize_path("~/x"); }).what(), "HOME");
}

TEST_CASE("only well-formed UTF-8 is valid") {
    CHECK(runlens::detail::is_valid_utf8("a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x99\x82"));
    for (std::string_view const bad : {"\x80", "\xC0\xAF", "\xE0\x80\x80", "\xED\xA0\x80",
                                       "\xF4\x90\x80\x80", "\xE2\x82", "\xFF"}) {
        CHECK_FALSE(runlens::detail::is_valid_utf8(bad));
    }
}

TEST_CASE("the worker count is the least of objects, cores and memory") {
    using runlens::worker_count;
    CHECK(worker_count(3, 10, {8, 1000}) == 3);
    CHECK(worker_count(100, 10, {8, 1000}) == 8);
    CHECK(worker_count(100, 200, {8, 1000}) == 4);
    CHECK(worker_count(100, 201, {8, 1000}) == 3);
    CHECK(worker_count(100, 5000, {8, 1000}) == 1);
    CHECK(worker_count(0, 0, {8, 1000}) == 1);
    CHECK(worker_count(100, 5000, {8, std::nullopt}) == 8);
}

TEST_CASE("cgroup limits bind, an ancestor's too") {
    test::scratch_folder root;
    root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 4000 kB\n");
    auto const usable = [&] { return runlens::detail::resources_under(root.path(), 64); };
    CHECK(usable().cores == 64);
    CHECK(usable().available_memory_bytes == 4000 * 1024);

    SUBCASE("version 2") {
        root.write("proc/self/cgroup", "0::/job/task\n");
        root.write("sys/fs/cgroup/job/task/cpu.max", "max 100000\n");
        root.write("sys/fs/cgroup/job/task/memory.max", "max\n");
        root.write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
        root.write("sys/fs/cgroup/job/memory.max", "1000\n");
        root.write("sys/fs/cgroup/job/memory.current", "700\n");
        root.write("sys/fs/cgroup/job/memory.stat", "anon 500\ninactive_file 200\n");
    }
    SUBCASE("version 1, in a container that sees its own group as the root") {
        root.write("proc/self/cgroup", "4:cpu,cpuacct:/docker/abc\n3:memory:/docker/abc\n");
        root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
        root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
        root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
        root.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "500\n");
    }
    CHECK(usable().cores == 3);
    CHECK(usable().available_memory_bytes == 500);
}

TEST_CASE("CPU affinity binds") {
    std::size_t cores = 0;
    std::jthread{[&] {
        cpu_set_t one{};
        CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
        sched_setaffinity(0, sizeof one, &one);
        cores = runlens::usable_resources().cores;
    }}.join();
    CHECK(cores == 1);
}

TEST_CASE("parallel_for does each item once, and reports the first failure") {
    for (std::size_t const workers : {0U, 1U, 4U}) {
        std::vector<int> visits(500);
        runlens::detail::parallel_for(visits.size(), workers, [&](std::size_t i) { ++visits[i]; });
        CHECK(visits == std::vector<int>(500, 1));

        auto const fail_from_7 = [](std::size_t i) {
            if (i >= 7) {
                throw std::runtime_error{std::to_string(i)};
            }
        };
        CHECK_THROWS_WITH(runlens::detail::parallel_for(100, workers, fail_from_7), "7");
    }
}
