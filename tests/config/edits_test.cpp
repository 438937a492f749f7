// An edit changes only what was asked.

#include "support/checks.hpp"
#include "support/configs.hpp"

#include <runlens/config/save.hpp>

using runlens::file_format;
using test::yaml;

namespace {

std::string edited(std::string const& text, std::string const& assignment,
                   file_format format = file_format::yaml) {
    auto settings = test::parse(text, format);
    settings.apply_override(assignment);
    auto const out = runlens::serialize(settings, format);
    CHECK(test::codes(out.diagnostics) == "");
    CHECK(test::parse(out.text, format) == settings);
    return out.text;
}

std::string converted(std::string const& text, file_format from, file_format to) {
    return runlens::serialize(test::parse(text, from), to).text;
}

} // namespace

TEST_CASE("setting a YAML value changes only its own text") {
    CHECK(edited("# é\ndp: &dp 1  # degree\nuse: [*dp, 1]\n", "dp=4") ==
          "# é\ndp: &dp 4  # degree\nuse: [*dp, 1]\n");
    CHECK(edited("dp: &dp 1\nuse: [*dp, *dp]\n", "use[0]=a,b") ==
          "dp: &dp 1\nuse: [\"a,b\", *dp]\n");
    CHECK(edited("a:   # empty\nb: 1\n", "a=2") == "a: 2   # empty\nb: 1\n");
    CHECK(edited("a: !!str 1\n", "a=2") == "a: 2\n");
    CHECK(edited("a: |\n  long\n  text\n\n# next\nb: 1\n", "a=short") ==
          "a: short\n\n# next\nb: 1\n");
    CHECK(edited("a:\n- 1\n- 2\n# next\nb: 1\n", "a=[3]") == "a:\n- 3\n# next\nb: 1\n");
    CHECK(edited("a:\r\n  b: 1 # one\r\nz: 2\r\n", "a.c.d=5") ==
          "a:\r\n  b: 1 # one\r\n  c:\r\n    d: 5\r\nz: 2\r\n");
    CHECK(edited("a: {b: 1} # flow\n", "a.c=2") == "a: {b: 1, c: 2} # flow\n");
    CHECK(edited("base: &b {x: 1}\nrun:\n  <<: *b\n", "run.x=2") ==
          "base: &b {x: 1}\nrun:\n  <<: *b\n  x: 2\n");
    CHECK(edited("base: &b {x: 1}\nrun: *b\n", "run.x=2") == "base: &b {x: 1}\nrun: {x: 2}\n");
    CHECK(edited("k: 1\nk: 2\n", "k=3") == "k: 1\nk: 3\n");
    CHECK(edited("lr: &lr 1e-4 # rate\nb: 1.e-8\n", "b=1e-3") == "lr: &lr 1e-4 # rate\nb: 0.001\n");

    auto settings = yaml("dp: &dp 1\nuse: [*dp]\n\nlast: x");
    settings.set("dp", 4);
    CHECK(settings.get<int>("use[0]") == 4);
}

TEST_CASE("a value that is set is written as it was typed") {
    CHECK(edited("v: 1.1\n", "v=1.10") == "v: 1.10\n");
    CHECK(edited("v: 1\n", "v=1.0") == "v: 1.0\n");
    CHECK(edited("v: no\n", "v='no'") == "v: \"no\"\n");
    CHECK(edited("v: !!python/tuple [1, 2]\n", "v=[3]") == "v: !!python/tuple [3]\n");
    CHECK(edited("# none yet\n", "a.b=1") == "# none yet\na:\n  b: 1\n");
    CHECK(edited("--- # none yet\n", "a=1") == "--- # none yet\na: 1\n");
    CHECK(edited("a: &a # why\n- 1\nb: *a\n", "a=0") == "a: &a 0 # why\nb: *a\n");
    CHECK(edited("a: |+\n  x\n\n", "b=1") == "a: |+\n  x\n\nb: 1\n");
}

TEST_CASE("a YAML entry is removed with its own lines") {
    CHECK(edited("# top\na: 1 # one\nb: 2 # two\n", "~a") == "# top\nb: 2 # two\n");
    CHECK(edited("l:\n- 1 # one\n- 1 # two\n", "~l[0]") == "l:\n- 1 # two\n");
    CHECK(edited("- a: 1\n  b: 2\n", "~0.a") == "- b: 2\n");
    CHECK(edited("a: # why\n  # b: 0\n  b: 1\n", "~a.b") == "a: {} # why\n  # b: 0\n");
    CHECK(edited("a: [1, 2, 3]\n", "~a[2]") == "a: [1, 2]\n");
    CHECK(edited("k: 1\nj: 0\nk: 2\n", "~k") == "j: 0\n");
}

TEST_CASE("aliases keep what is taken from their anchors") {
    CHECK(edited("a: {x: &x 1e3} # note\nb: *x\n", "a=0") == "a: 0 # note\nb: 1e3\n");
    CHECK(edited("a: &a !!python/object:m.C\n  n: 010\nb: *a # same\n", "~a") ==
          "b: !!python/object:m.C {n: 010} # same\n");
    CHECK(edited("a: &a {x: 1, y: 2}\nb:\n  <<: *a\n  z: 3\n", "~b.x") ==
          "a: &a {x: 1, y: 2}\nb:\n  z: 3\n  y: 2\n");
    CHECK(edited("a: &a {x: 1, y: 2}\nb:\n  <<: *a\n", "~a.x") ==
          "a: &a {y: 2}\nb:\n  <<: *a\n  x: 1\n");
    CHECK(edited("a: &a {x: 1}\nb:\n  <<: *a\n", "a.x=2") == "a: &a {x: 2}\nb:\n  <<: *a\n");
}

TEST_CASE("JSON and TOML are edited in their text") {
    auto const json = file_format::json;
    CHECK(edited("{\n\t\"a\": Infinity // why\n}", "b=1", json) ==
          "{\n\t\"a\": Infinity, // why\n\t\"b\": 1\n}");
    CHECK(edited("{\n \"a\": 1.10, /* why */\n \"b\": 2\n}", "~b", json) ==
          "{\n \"a\": 1.10 /* why */\n}");
    auto const toml = file_format::toml;
    CHECK(edited("[a] # why\nx = 0x1F\n\n[b]\n", "a.y=2", toml) ==
          "[a] # why\nx = 0x1F\ny = 2\n\n[b]\n");
    CHECK(edited("[a.b]\nx = 1", "a.y=2", toml) == "[a.b]\nx = 1\n\n[a]\ny = 2\n");
    CHECK(edited("a = {b.c = 1_0, d = 2} # why\n", "a.d=3", toml) ==
          "a = {b = {c = 1_0}, d = 3} # why\n");
}

TEST_CASE("resolving changes only the references") {
    auto const settings = yaml("a: 1234e56 # hash\nb: ${a}\nc: !!python/tuple ['${a}', 'x']\n");
    CHECK(runlens::serialize(settings.resolved(), file_format::yaml).text ==
          "a: 1234e56 # hash\nb: 1234e56\nc: !!python/tuple [1234e56, 'x']\n");
}

TEST_CASE("a number keeps its spelling in each format that has it") {

    std::string const typed = "a: [1234e56, 1.10, 0x1F, 1_000, +2, .5, 1__0]";
    CHECK(converted(typed, file_format::yaml, file_format::toml) ==
          "a = [1234e56, 1.10, 0x1F, 1_000, +2, 0.5, 10]\n");
    CHECK(converted("[1234e56, 0x1F, 99_999999999999999999, -.inf]", file_format::yaml,
                    file_format::json) ==
          "[\n  1234e56,\n  31,\n  99999999999999999999,\n  -Infinity\n]\n");
    CHECK(converted("[1.10, 1e-5, 99999999999999999999, NaN]", file_format::json,
                    file_format::yaml) ==
          "- 1.10\n- !!float 1e-5\n- 99999999999999999999\n- .nan\n");
    CHECK(converted("\"é\" = [0x1F, 0b11, 1.50, 2024-01-01]", file_format::toml,
                    file_format::yaml) == "é:\n  - 0x1F\n  - 3\n  - 1.50\n  - 2024-01-01\n");
}

TEST_CASE("a class that is replaced by another stays a class") {
    auto settings = yaml("act: !!python/name:nn.GELU '' # why\n");
    settings.apply_override("act=nn.ReLU");
    CHECK(runlens::serialize(settings, file_format::yaml).text ==
          "act: !!python/name:nn.ReLU \"\" # why\n");
}

TEST_CASE("a part of a config is written with its tags") {
    std::string const part = "a: !!python/name:m.f \"\"\nb: !!python/object/apply:m.P\n  - x\n"
                             "c: !!python/object:m.C\n  day: 2024-01-01\nd: !Ref x\n";
    CHECK(runlens::serialize(yaml(part).at(""), file_format::yaml).text == part);
}

TEST_CASE("a change that the text cannot take is refused") {
    auto settings = yaml("a: &a !!python/object:m.C {self: *a} # note\nb: *a\n");
    settings.erase("a");
    CHECK_CONTAINS(
        test::error_from([&] { runlens::serialize(settings, file_format::yaml); }).what(),
        "lacks the file's comments");
    CHECK(test::codes(
              runlens::serialize(settings, file_format::yaml, {.allow_loss = true}).diagnostics) ==
          "comments_lost");
}
