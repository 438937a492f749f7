// Broken JSON and cut files.

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/traces.hpp"

namespace {

std::string const before = test::to_json({.name = "before", .ts = 1});
std::string const after = test::to_json({.name = "after", .ts = 9});

std::string between_good_events(std::string const& middle) {
    return "{\"traceEvents\": [" + before + "," + middle + "," + after +
           "], \"distributedInfo\": {\"rank\": 3}}";
}

/// Reads damaged text, and checks that the chunks make no difference.
runlens::trace recover(std::string const& damaged, runlens::read_options const& options = {}) {
    auto const text = std::string(512, ' ') + damaged;
    auto whole = test::read_text(text, options);
    for (std::size_t split = 512; split < text.size(); split += 3) {
        test::chunked_source chunks{text, split, 1};
        auto const pieces = test::read_bytes(chunks, options);
        REQUIRE(test::event_names(pieces) == test::event_names(whole));
        REQUIRE(pieces.diagnostics == whole.diagnostics);
    }
    return whole;
}

struct damage {
    std::string written;
    std::string code;
    std::string meant = written;
};

} // namespace

TEST_CASE("a damaged name is recovered") {
    for (auto const& row : std::vector<damage>{
             {R"x(say("hi")(1): <module>)x", "bare_quote"},
             {R"x({"mode": "fast", "n": "2"}(3): build)x", "bare_quote"},
             {R"x({"name": "x", "id": "2"}(3): f)x", "bare_quote"},
             {R"x(f("a", "b"))x", "bare_quote"},
             {R"x(5" disk)x", "bare_quote"},
             {R"x(cut["ab)x", "bare_quote"},
             {R"x("quoted")x", "bare_quote"},
             {R"x(say /"hi/")x", "bare_quote"},
             {"line one\nline two\t\x01", "control_character"},
             {std::string{"nul\0inside", 10}, "control_character"},
             {"cfg.py(0): \xFB\x9F", "invalid_utf8"},
             {R"(pkg\utils\new\__init__.py)", "bad_escape"},
             {R"(C:\temp\)", "bad_escape"},
             {"a\\tb\n", "control_character", "a\tb\n"},
         }) {
        CAPTURE(row.written);
        auto const trace =
            recover(between_good_events(test::to_json({.name = row.written, .ts = 5})));
        CHECK(test::event_names(trace) == test::strings{"before", row.meant, "after"});
        CHECK(trace.device_events.size() == 3);
        CHECK(test::codes(trace.diagnostics) == row.code);
        CHECK(trace.rank == 3);
    }
}

TEST_CASE("a damaged argument costs no other argument") {
    for (auto const& row : std::vector<damage>{
             {"N/A", "bad_value"},
             {"-nan", "bad_value"},
             {"Infinity", "bad_value"},
             {"0x7f3a", "bad_value"},
             {"007", "bad_value"},
             {"ncclFloat32 (sum)", "bad_value"},
             {"pair(a, b)", "bad_value bad_punctuation", "pair(a"},
             {"", "bad_value", "(absent)"},
             {"[1, inf, ]", "bad_value bad_punctuation", R"([1,"inf"])"},
             {"[1,, 2]", "bad_punctuation", "[1,2]"},
             {R"("{"a": "b", "c": ["d", "e"]}")", "bare_quote", R"({"a": "b", "c": ["d", "e"]})"},
             {R"("[{"name": "a"}, {"name": "b"}]")", "bare_quote",
              R"([{"name": "a"}, {"name": "b"}])"},
             {R"(["["a", "b"]", ""])", "bare_quote", R"(["[\"a\", \"b\"]",""])"},
             {R"(""default_pg"")", "bare_quote", R"("default_pg")"},
             {R"("7" wide")", "bare_quote", R"(7" wide)"},
         }) {
        for (bool const is_last : {false, true}) {
            CAPTURE(row.written);
            CAPTURE(is_last);
            auto const args = is_last ? R"("bytes": 8, "x": )" + row.written
                                      : R"("x": )" + row.written + R"(, "bytes": 8)";
            auto const trace =
                recover(between_good_events(test::to_json({.name = "hurt", .ts = 5, .args = args})),
                        {.extra_arguments = {"x"}});
            REQUIRE(test::event_names(trace) == test::strings{"before", "hurt", "after"});
            CHECK(runlens::text_argument(trace, 1, "x").value_or("(absent)") == row.meant);
            CHECK(runlens::integer_argument(trace, 1, "bytes") == 8);
            CHECK(test::codes(trace.diagnostics) == row.code);
        }
    }
}

TEST_CASE("wrong punctuation loses no event") {
    std::string const open = R"({"ph": "X", "cat": "kernel", "name": "hurt", "ts": 5, "dur": 1)";
    for (auto const& middle : {
             open + ",}",
             open + R"(, "args": {, "a": 1,, "b": 2, }})",
             open + R"( "args": {"a": "x" "b": 2}})",
             open + R"(, "args": {"a": "b": 2}})",
             open + R"(, "args": {"a": [1, 2}})",
             open + R"(, "args": {"a": 1})",
             open + R"(, "args": {"a": 1)",
             open + "},,",
             open + "}}",
             open + "}]",
             open + "}, 17, null",
             "\nW1225 a log line in the middle\n" + open + "}",
         }) {
        CAPTURE(middle);
        auto const trace = recover(between_good_events(middle));
        CHECK(test::event_names(trace) == test::strings{"before", "hurt", "after"});
        CHECK_FALSE(trace.diagnostics.empty());
        CHECK(trace.rank == 3);
    }
    CHECK(test::event_names(recover("[" + before + "\n" + after + ",]")) ==
          test::strings{"before", "after"});
    CHECK(recover("{\"traceEvents\": [" + before + ", \"distributedInfo\": {\"rank\": 3}}").rank ==
          3);
}

TEST_CASE("an event that is cut short in mid-file costs only itself") {
    auto const whole = test::to_json({.name = "lost", .ts = 5, .dur = 50});
    for (auto size = std::size_t{1}; size < whole.find("args"); ++size) {
        CAPTURE(whole.substr(0, size));
        auto const trace =
            test::read_text("[" + before + "," + whole.substr(0, size) + after + "," + after + "]");
        CHECK(test::event_names(trace).back() == "after");
        CHECK(std::count(trace.events.start.begin(), trace.events.start.end(), 9000) == 2);
        CHECK(std::count(trace.events.duration.begin(), trace.events.duration.end(), 5000) == 0);
        CHECK_FALSE(trace.diagnostics.empty());
    }
}

TEST_CASE("damaged metadata costs no event and no rank") {
    for (std::string const members : {
             R"("empty": , )",
             R"("user": bare word, )",
             R"("cmd": "run "a", "b" now", )",
             R"("blob": "{"a": "b", "c": {"d": "e"}}", )",
             R"("traceName": "C:\logs\", )",
             R"("deviceProperties": [{"id": 0, "name": "A100",}, ], )",
             R"("config": {"k": N/A, "s": "a"b", "l": [x, ]}, )",
             R"("no_comma": 1 )",
             R"(,, stray text, )",
         }) {
        CAPTURE(members);
        auto const trace = recover(test::document(
            {{}}, members + R"("distributedInfo": {"rank": 3, "pg_desc": , "n": 1}, )"));
        CHECK(trace.device_events.size() == 1);
        CHECK(trace.rank == 3);
        CHECK_FALSE(trace.diagnostics.empty());
    }
}

TEST_CASE("a trace cut at any byte gives its complete events") {
    std::vector<test::event_text> const events{
        {.name = "a\\u00e9", .dur = 50, .args = R"("x": [true, 1e3])"},
        {.name = "b\"c"},
        {.name = "d"}};
    auto const text = test::document(events, R"("schemaVersion": 1, )");
    auto const all = test::event_names(test::read_text(text));
    for (std::size_t size = 0; size < text.size(); ++size) {
        auto const cut = text.substr(0, size);
        CAPTURE(cut);
        if (size <= text.find('[')) {
            CHECK(test::error_from([&] { test::read_text(cut); }).code() ==
                  runlens::error_code::wrong_format);
            continue;
        }
        auto const complete = std::count_if(events.begin(), events.end(), [&](auto const& event) {
            return cut.find(to_json(event)) != std::string::npos;
        });
        auto const trace = test::read_text(cut);
        CHECK(test::event_names(trace) == test::strings(all.begin(), all.begin() + complete));
        CHECK_CONTAINS(test::codes(trace.diagnostics), "truncated");
    }
}

TEST_CASE("the end of a file") {
    auto const text = test::document({{}, {}});
    auto packed = test::gzip(text);
    auto const codes_of = [](std::string const& bytes) {
        return test::codes(test::read_text(bytes).diagnostics);
    };
    CHECK(codes_of(packed.substr(0, packed.size() - 3)) == "truncated");
    CHECK(codes_of(text + text) == "trailing_data");
    CHECK(codes_of("[" + before + ",\n") == "");
    CHECK(codes_of("[" + before + ", {}]") == "");
    packed[packed.size() - 6] ^= 1;
    CHECK(codes_of(packed) == "corrupt_stream");
}

TEST_CASE("diagnostics count, name the place, and are errors in strict mode") {
    auto const text = test::document({{}, {.name = "a\"b"}, {.name = "c\"d"}});
    auto const found = test::read_text(text).diagnostics.at(0);
    CHECK(found.count == 2);
    CHECK_CONTAINS(found.message,
                   "case.json: byte " + std::to_string(text.find("{\"ph", text.find("gemm"))));
    CHECK(test::error_from([&] { test::read_text(text, {.strict = true}); }).code() ==
          runlens::error_code::strict);
}

TEST_CASE("random damage never costs more than the events near it") {
    test::dice dice{6};
    std::vector<test::event_text> const events(12, {.args = R"("a": "b", "c": [1, "d"])"});
    auto const sound = test::document(events);
    for (int round = 0; round < 1500; ++round) {
        auto text = sound;
        auto const first = text.find('[') + 1;
        text.replace(
            first + dice.below(text.size() - first), dice.below(4U),
            dice.pick({"", "\"", "\\", ",", ":", "[", "]", "{", "}", "\n", "x", "\"\"", "]}"}));
        CAPTURE(text);
        REQUIRE(test::read_text(text).device_events.size() >= 10);
    }
}
