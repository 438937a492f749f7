#include "../support/same_store.hpp"

#include <doctest/doctest.h>

namespace {

// A trace with named streams, devices and flows, pairs that span parts, damage, and text that only
// looks like the end of an event.
constexpr std::string_view awkward_trace =
    R"({"distributedInfo": {"rank": 1}, "traceEvents": [
{"ph":"M","name":"thread_name","pid":1,"tid":1,"args":{"name":"first"}},
{"ph":"B","cat":"cpu_op","name":"outer","pid":1,"tid":1,"ts":1},
{"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","pid":1,"tid":1,"ts":2,"dur":1,"args":{"correlation":5}},
{"ph":"X","cat":"cpu_op","name":"a},{b","pid":1,"tid":2,"ts":2,"dur":1,"args":{"x":[{"ph":"X"},{"ph":"X","ts":1,"dur":1}]}},
{"ph":"X","cat":"kernel","name":"k)"
    "\xFF"
    R"(","pid":"gpu b","tid":"left","ts":4,"dur":1,"args":{"correlation":5}},
{"ph":"s","cat":"fwdbwd","id":"named","pid":1,"tid":1,"ts":2},
{"ph":"X","cat":"cpu_op","name":"say "this"","pid":1,"tid":2,"ts":5,"dur":1,"args":{"Input Dims":[[2]]}},
{"ph":"X","cat":"kernel","name":"k)"
    "\xFF"
    R"(","pid":"gpu a","tid":"right","ts":6,"dur":-1},
{"ph":"X","cat":"kernel","name":"k)"
    "\xFF"
    R"(","pid":"gpu a","tid":"right","ts":6,"dur":1},
{"ph":"f","cat":"fwdbwd","id":"named","pid":1,"tid":2,"ts":5},
{"ph":"M","name":"process_name","pid":1,"args":{"name":"python"}},
{"ph":"M","name":"thread_name","pid":1,"tid":1,"args":{"name":"second"}},
{"ph":"E","pid":1,"tid":1,"ts":9}
], "other": [{"ph":"X"}, {"ph":"X","ts":1,"dur":1}], "distributedInfo": {"rank": 2}, "baseTimeNanoseconds": 7})";

} // namespace

TEST_CASE("a trace is the same wherever a part begins") {
    auto const whole = test::read_with_parts_at(awkward_trace, {});
    REQUIRE(whole.find("say \"this\"") != std::string::npos);
    for (std::uint64_t start = 1; start < awkward_trace.size(); ++start) {
        CAPTURE(start);
        REQUIRE(test::read_with_parts_at(awkward_trace, {start}) == whole);
    }
}

TEST_CASE("a trace that is cut anywhere is the same with a part for each event") {
    REQUIRE(test::likely_event_ends(awkward_trace).size() == 15);
    for (std::size_t size = awkward_trace.size(); size > 20; size -= 13) {
        auto const text = awkward_trace.substr(0, size);
        CAPTURE(size);
        REQUIRE(test::read_with_parts_at(text, test::likely_event_ends(text)) ==
                test::read_with_parts_at(text, {}));
    }
}
