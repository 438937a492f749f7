// Reading, editing and writing the three formats.

#include "support/checks.hpp"
#include "support/configs.hpp"
#include "support/files.hpp"

#include <runlens/config/load.hpp>
#include <runlens/config/save.hpp>

#include <locale>

using runlens::file_format;
using test::compact;
using test::yaml;

namespace {

std::string written(runlens::config const& settings, file_format format = file_format::yaml) {
    return runlens::serialize(settings, format).text;
}

std::string fault_in(std::string const& text, file_format format) {
    return test::error_from([&] { test::parse(text, format); }).what();
}

struct decimal_comma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
};

} // namespace

TEST_CASE("plain scalars are typed as in YAML 1.2") {
    auto const settings =
        yaml("[1e-4, 1.e-8, .5, 100_000, -0x1F, 0o17, 010, no, 12:30:00, ~, True, '1', 1.2.3, "
             "12e45678, 2024-01-01, -, +1, !!str 1, !!float 1, !!bool off]");
    CHECK(
        compact(settings) ==
        R"([0.0001,1e-08,0.5,100000,-31,15,10,"no","12:30:00",null,true,"1","1.2.3","12e45678","2024-01-01","-",1,"1",1.0,false])");
    CHECK_FALSE(settings.get<bool>("[7]"));
    CHECK(compact(yaml("on: 1\n2: b")) == R"({"on":1,"2":"b"})");
    CHECK(test::codes(yaml("a: 99999999999999999999").diagnostics()) == "integer_rounded");
}

TEST_CASE(
    "scalars that YAML 1.1 reads otherwise go back as written, and to JSON with a diagnostic") {
    auto const part = yaml("x: {a: no, b: 'no', c: 010, on: 1e-5}").at("x");
    CHECK(written(part) == "a: no\nb: \"no\"\nc: 010\non: 1e-5\n");
    CHECK(test::codes(runlens::serialize(part, file_format::json).diagnostics) ==
          "ambiguous_scalar ambiguous_scalar");
}

TEST_CASE("anchors, merge keys, duplicates and tags") {
    auto const settings = yaml("a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc:\n  y: 3\n  <<: [*a, "
                               "*b]\nd: 1\nd: !odd 2\n'<<': *b");
    CHECK(compact(settings.at("c")) == R"({"x":1,"y":3,"z":2})");
    CHECK(settings.get<int>("d") == 2);
    CHECK(settings.contains("<<.z"));
    REQUIRE(test::codes(settings.diagnostics()) == "unknown_tag duplicate_key");
    CHECK_CONTAINS(settings.diagnostics()[1].message, "case:7:1: d: this key is also on line 6");
    CHECK_CONTAINS(fault_in("a: &a [*a]", file_format::yaml), "*a names no anchor");
    CHECK_CONTAINS(fault_in("a: !!int x", file_format::yaml), "is no !!int");
}

TEST_CASE("one of several documents must be chosen, and saving keeps the others") {
    std::string const text = "a: 1\n---\nb: 2 # two\n---\nc: 3\n";
    CHECK_CONTAINS(fault_in(text, file_format::yaml), "3 documents");
    CHECK_THROWS(runlens::parse_config(text, file_format::yaml, {.document = 3}));
    CHECK(compact(yaml("---\na: 1\n---\n")) == R"({"a":1})");

    auto second = runlens::parse_config(text, file_format::yaml, {.document = 1});
    second.set("b", 5);
    CHECK(written(second) == "---\nb: 5 # two\n");
    test::scratch_folder folder;
    runlens::save(folder.path() / "all.yaml", second);
    CHECK(test::read_file(folder.path() / "all.yaml") == "a: 1\n---\nb: 5 # two\n---\nc: 3\n");
}

TEST_CASE("JSON as Python and people write it") {
    auto const settings = test::parse("{\n\t\"a\": [NaN, -Infinity, \"NaN\"], // why\n\t\"b\": "
                                      "1,\n\t\"b\": 0.30000000000000004,\n}",
                                      file_format::json);
    CHECK(std::isnan(settings.get<double>("a[0]")));
    CHECK(settings.get<double>("a[1]") == -HUGE_VAL);
    CHECK(settings.get<std::string>("a[2]") == "NaN");
    CHECK(settings.get<double>("b") == 0.1 + 0.2);
    CHECK(settings.where("b").line == 4);
    CHECK(test::codes(settings.diagnostics()) == "lenient_json duplicate_key");
}

TEST_CASE("TOML keeps its order and its dates") {
    std::string const text = "z = 1979-05-27T07:32:00Z\nt.b = 1\nlast = [{x = 1}, 2]\n\n[m]\nk = "
                             "\"v\"\n\n[[a]]\nx = 1.0e-05\n\n[[a]]\n";
    auto const settings = test::parse(text, file_format::toml);
    CHECK(settings.keys() == test::strings{"z", "t", "last", "m", "a"});
    CHECK(settings.where("m.k").line == 6);
    CHECK(written(settings, file_format::toml) == text);
    CHECK(written(settings.at(""), file_format::toml) == text);
}

TEST_CASE("a syntax error shows its line") {
    CHECK(fault_in("{\n  \"é\": ${X}\n}", file_format::json) ==
          "case:2:8: not valid JSON: syntax error\n  2 |   \"é\": ${X}\n    |        ^");
    CHECK_CONTAINS(fault_in("{} x", file_format::json), "case:1:4");
    CHECK_CONTAINS(fault_in("a: 1\nb: \"open\nc: 2\n", file_format::yaml), "  2 | b: \"open\n");
    CHECK_CONTAINS(fault_in("a:\n\tb: 1", file_format::yaml), "not tabs");
    CHECK_CONTAINS(fault_in("a = 1\nb = \n", file_format::toml), "case:2:5: not valid TOML");
    CHECK_CONTAINS(fault_in("a: 1\nb: caf\xE9", file_format::yaml),
                   "case:2:7: the text is not UTF-8");
    CHECK(fault_in("[" + std::string(5000, ' ') + "x", file_format::json).size() < 300);
}

TEST_CASE("encodings, line ends, locales and empty files give the clean result") {
    auto const before = std::locale::global(std::locale{std::locale::classic(), new decimal_comma});
    test::scratch_folder folder;
    for (auto const& [name, text] :
         {std::pair<std::string, std::string>{"a.YML", "é: 1.5\r\nb: x\r\n"},
          {"a.Json", "{\"é\": 1.5,\r\n\"b\": \"x\"}"},
          {"a.toml", "\"é\" = 1.5\r\nb = 'x'\r\n"}}) {
        for (auto const& bytes :
             {text, "\xEF\xBB\xBF" + text, test::utf16(text), test::utf16(text, true)}) {
            CHECK(compact(runlens::load_config(folder.write(name, bytes), {.strict = true})) ==
                  R"({"é":1.5,"b":"x"})");
        }
        CHECK(compact(runlens::load_config(folder.write(name, "\n"))) == "{}");
    }
    std::locale::global(before);
    CHECK(compact(yaml("# only a comment")) == "{}");
    CHECK_CONTAINS(
        test::error_from([&] { runlens::load_config(folder.write("a.cfg", "")); }).what(),
        "cannot tell the format");
    CHECK(runlens::load_config(folder.write("a.cfg", "a = 1"), {.format = file_format::toml})
              .contains("a"));
}

TEST_CASE("bombs are refused by a named limit") {
    std::string aliases = "a0: &a0 [x, x]\n";
    for (int i = 1; i < 40; ++i) {
        auto const previous = "*a" + std::to_string(i - 1);
        aliases += "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [" + previous + ", " +
                   previous + "]\n";
    }
    CHECK_CONTAINS(test::error_from([&] {
                       runlens::parse_config(aliases, file_format::yaml,
                                             {.limits = {.expansion_bytes = 1 << 20}});
                   }).what(),
                   "expansion_bytes");

    std::string dotted;
    for (int i = 0; i < 100'000; ++i) {
        dotted += "a.";
    }
    CHECK_CONTAINS(fault_in(std::string(100'000, '['), file_format::yaml), "nesting_depth");
    CHECK_CONTAINS(fault_in(std::string(100'000, '['), file_format::json), "nesting_depth");
    CHECK_CONTAINS(fault_in("a = " + std::string(100'000, '['), file_format::toml),
                   "nesting_depth");
    CHECK_CONTAINS(fault_in(dotted + "a = 1", file_format::toml), "nesting_depth");
    CHECK_CONTAINS(test::error_from([] {
                       runlens::load_config("/dev/zero", {.format = file_format::json,
                                                          .limits = {.config_bytes = 1 << 20}});
                   }).what(),
                   "config_bytes");
}

TEST_CASE("what a format cannot hold is never dropped in silence") {
    auto const settings = yaml("a: {b: null}\nc: .nan");
    CHECK(test::error_from([&] { written(settings, file_format::toml); }).where().key_path ==
          "a.b");
    CHECK(test::codes(runlens::serialize(settings, file_format::json).diagnostics) ==
          "lenient_json");
    CHECK_THROWS_AS(written(runlens::config{HUGE_VAL}, file_format::json), runlens::error);
    auto const lossy = runlens::serialize(settings, file_format::toml, {.allow_loss = true});
    CHECK(lossy.text == "a = {}\nc = nan\n");
    CHECK(test::codes(lossy.diagnostics) == "value_lost");
    for (char const* text :
         {"a: [1, null]", "a: 18446744073709551615", "a: 99999999999999999999", "[1]"}) {
        CHECK_THROWS_AS(runlens::serialize(yaml(text), file_format::toml, {.allow_loss = true}),
                        runlens::error);
    }

    struct schedule {
        std::optional<int> warmup{};
        std::optional<int> decay = 10;
    };
    CHECK(runlens::serialize(schedule{}, file_format::toml).text == "decay = 10\n");
    // Left out, this would read back as 10.
    CHECK_THROWS_AS(runlens::serialize(schedule{.decay = std::nullopt}, file_format::toml),
                    runlens::error);
}

TEST_CASE("saving is atomic, and keeps permissions and links") {
    namespace fs = std::filesystem;
    test::scratch_folder folder;
    auto const real = folder.write("real.json", "old");
    fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(real, folder.path() / "link.json");

    CHECK_THROWS(runlens::save(real, std::vector{HUGE_VAL}));
    runlens::atomic_file{real}.write("never committed");
    CHECK(test::read_file(real) == "old");

    runlens::save(folder.path() / "link.json", yaml("a: 1"));
    CHECK(test::read_file(real) == "{\n  \"a\": 1\n}\n");
    CHECK(fs::status(real).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(std::distance(fs::directory_iterator{folder.path()}, {}) == 2);
    CHECK_CONTAINS(
        test::error_from([&] { runlens::save(real / "below.json", yaml("a: 1")); }).what(),
        "cannot write");

    auto const dumped = runlens::dump(std::map<std::string, std::vector<int>>{{"a", {1}}}, "best",
                                      folder.path() / "new");
    CHECK(dumped == folder.path() / "new/config_best.yaml");
    CHECK(test::read_file(dumped) == "a:\n  - 1\n");
    CHECK(runlens::load<std::map<std::string, std::vector<int>>>(dumped).at("a") == std::vector{1});
}
