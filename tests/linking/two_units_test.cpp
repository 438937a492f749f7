// Links with plain_unit.cpp. If an inline function had two bodies, both files would get the same.

#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <runlens/trace/read_trace.hpp>

runlens::trace read_without_options(runlens::byte_source& bytes);

TEST_CASE("each file of a program keeps its own optional dependencies") {
    std::string const json = R"({"traceEvents": []})";
    runlens::memory_source plain{json};
    CHECK(read_without_options(plain).source == "plain");

    // One zstd frame with one raw block.
    auto const frame = std::string{"\x28\xB5\x2F\xFD\x20\x13\x99\0\0", 9} + json;
    runlens::memory_source refused{frame};
    CHECK_THROWS_WITH(read_without_options(refused), doctest::Contains("cannot read zstd"));
    std::string const header{"SQLite format 3\0", 16};
    runlens::memory_source database{header};
    CHECK_THROWS_WITH(read_without_options(database), doctest::Contains("has no SQLite"));
#if defined(RUNLENS_WITH_ZSTD)
    runlens::memory_source accepted{frame};
    CHECK(runlens::read_trace(accepted, "packed").diagnostics.empty());
#endif
}
