#include "support/checks.hpp"
#include "support/configs.hpp"

#include <runlens/config/diff.hpp>
#include <runlens/config/lenient_view.hpp>
#include <runlens/format/json.hpp>

#include <sstream>

using test::compact;
using test::yaml;

TEST_CASE("paths reach into mappings and lists") {
    auto const settings =
        yaml("model: {layers: [{dim: 1}, {dim: 2}]}\ntags: {a.b: 3, '0': 4}\ndump: true");
    CHECK(settings.get<int>("model.layers[1].dim") == 2);
    CHECK(settings.get<int>("model.layers.0.dim") == 1);
    CHECK(settings.get<int>(R"(tags."a.b")") == 3);
    CHECK(settings.get<int>("tags['a.b']") == 3);
    CHECK(settings.get<int>("tags.0") == 4);
    CHECK(settings.get<bool>("dump"));
    CHECK(settings.keys() == test::strings{"model", "tags", "dump"});
    CHECK(settings.at("model.layers").size() == 2);
    CHECK_FALSE(settings.contains("model.layers[2]"));
    for (char const* bad : {"a..b", "a[", "a[x]", "a[-1]", "a.", "\"open", "a[0]b"}) {
        CHECK(test::error_from([&] { return settings.contains(bad); }).code() ==
              runlens::error_code::invalid_argument);
    }
}

TEST_CASE("brackets read a part, and cannot be assigned to") {
    auto settings = yaml("model: {layers: [{dim: 1}, {dim: 2}]}");
    CHECK(settings["model"]["layers"][0]["dim"].as<int>() == 1);
    CHECK(settings["model.layers[1]"].get<int>("dim") == 2);
    auto const failure = test::error_from([&] { return settings["model"]["layer"]; });
    CHECK(failure.where().key_path == "model.layer");
    static_assert(!std::is_assignable_v<decltype(settings["model"]), runlens::config>);
}

TEST_CASE("a missing key is an error that suggests the nearest") {
    auto const settings = yaml("seed: 1\noptim:\n  learning_rate: 0.1\n  warmup: null");
    auto const failure =
        test::error_from([&] { return settings.at("optim").get<double>("learnign_rate"); });
    CHECK(failure.code() == runlens::error_code::missing_key);
    CHECK(failure.what() == std::string{"case:2:1: optim.learnign_rate: no key 'learnign_rate'; "
                                        "did you mean 'learning_rate'?"});
    CHECK(settings.get_or("optim.decay", 0.5) == 0.5);
    CHECK(settings.get_or("optim.warmup", 7) == 7);
    CHECK(settings.get_or("x.y", "text") == "text");
    CHECK_THROWS_AS((void)settings.get_or("optim", 1), runlens::binding_error);

    runlens::lenient_view lenient{settings};
    CHECK(lenient.get("seed") == 1);
    CHECK(lenient.get("x.y") + lenient.get<double>("x.y") == 0);
    CHECK(lenient.diagnostics().at(0).count == 2);
    CHECK_THROWS(lenient.get("optim"));
}

TEST_CASE("copies are deep, and printing shows everything in order") {
    auto const original = yaml("z: {x: 1}\na: [2, {b: []}]");
    auto copy = original;
    copy.set("z.x", 2);
    CHECK(original.get<int>("z.x") == 1);
    CHECK((std::ostringstream{} << copy).str() == "z:\n  x: 2\na:\n  - 2\n  - b: []\n");
}

TEST_CASE("set makes what is missing, and changes nothing when it fails") {
    runlens::config settings;
    settings.set("a.b[0].c", "x");
    settings.set("a.b[1]", std::pair{1, 2.5});
    CHECK(compact(settings) == R"({"a":{"b":[{"c":"x"},[1,2.5]]}})");
    auto const before = settings;
    CHECK_THROWS_AS(settings.set("a.b[5]", 1), runlens::error);
    CHECK_THROWS_AS(settings.set("a.b[0].c.d", 1), runlens::error);
    CHECK_THROWS_AS(settings.set("new.list[3]", 1), runlens::error);
    CHECK(settings == before);
    settings.erase("a.b[0]");
    CHECK(compact(settings) == R"({"a":{"b":[[1,2.5]]}})");
}

TEST_CASE("overrides are typed as YAML is") {
    runlens::config settings;
    for (char const* assignment :
         {"i=100_000", "f=1e-4", "b=True", "n=", "s=a: b # c", "q='1'", "eq=x=y",
          "l=[1, a b, [], \"]\"]", "m={k: ${a,b}}", "\"k=.\"=0"}) {
        settings.apply_override(assignment);
    }
    CHECK(
        compact(settings) ==
        R"({"i":100000,"f":0.0001,"b":true,"n":null,"s":"a: b # c","q":"1","eq":"x=y","l":[1,"a b",[],"]"],"m":{"k":"${a,b}"},"k=.":0})");
    for (char const* bad : {"novalue", "=1", "l=[1", "l=[1] x", "q='open", "m={k}", "l=[}"}) {
        CHECK_THROWS_AS(settings.apply_override(bad), runlens::error);
    }
    auto typo = yaml("steps: 1");
    typo.apply_override("steps=2");
    typo.apply_override("stpes=3");
    REQUIRE(test::codes(typo.diagnostics()) == "key_added");
    CHECK_CONTAINS(typo.diagnostics()[0].message, "did you mean 'steps'");
}

TEST_CASE("a merge is deep, and each value keeps its own place") {
    auto base = yaml("a: {x: 1, y: [1, 2]}\nb: 2");
    base.merge(yaml("\n\nc: 3\na: {y: [9], z: {}}\nb: {now: mapping}"));
    CHECK(compact(base) == R"({"a":{"x":1,"y":[9],"z":{}},"b":{"now":"mapping"},"c":3})");
    CHECK(base.where("a.x").line == 1);
    CHECK(base.where("a.z").line == 4);
}

TEST_CASE("equality and the diff agree") {
    CHECK(yaml("{a: 1, b: .nan}") == yaml("{b: .nan, a: 1.0}"));
    CHECK(yaml("a: 9007199254740993") != yaml("a: 9007199254740992.0"));
    CHECK(yaml("a: '1'") != yaml("a: 1.0"));
    CHECK(diff(yaml("{a: 1, b: .nan}"), yaml("{b: .nan, a: 1.0}")).empty());
    CHECK(
        runlens::to_json(diff(yaml("{a: {x.y: 1}, l: [1, 2], gone: null}"),
                              yaml("{a: {x.y: 2}, l: [1], new: {}}")),
                         {.indent = 0}) ==
        R"([{"path":"a.\"x.y\"","kind":"changed","before":1,"after":2},{"path":"l[1]","kind":"removed","before":2,"after":null},)"
        R"({"path":"gone","kind":"removed","before":null,"after":null},{"path":"new","kind":"added","before":null,"after":{}}])");
}

TEST_CASE("references resolve on request") {
    auto const settings = yaml(R"(
a: {n: 4, twice: "${.n}x${a.n}", up: "${..key}"}
key: n
same: ${a}
nested: ${a.${key}}
through: ${same.twice}
literal: \${a}
resolver: ${oc.env:HOME}
lost: ${a.m}/x
)");
    CHECK(settings.get<std::string>("same") == "${a}");
    auto const resolved = settings.resolved();
    CHECK(
        compact(resolved) ==
        R"({"a":{"n":4,"twice":"4x4","up":"n"},"key":"n","same":{"n":4,"twice":"4x4","up":"n"},"nested":4,)"
        R"("through":"4x4","literal":"${a}","resolver":"${oc.env:HOME}","lost":"${a.m}/x"})");
    CHECK(test::codes(resolved.diagnostics()) == "reference_unresolved reference_unresolved");

    CHECK_CONTAINS(test::error_from([] { return yaml("a: ${b}\nb: x${a}").resolved(); }).what(),
                   "cycle: a -> b -> a");
    CHECK_CONTAINS(test::error_from([] { return yaml("a: {b: '${a}'}").resolved(); }).what(),
                   "cycle");

    std::string bomb = "k0: ha\n";
    for (int i = 1; i < 60; ++i) {
        auto const previous = "${k" + std::to_string(i - 1) + "}";
        bomb += "k" + std::to_string(i) + ": " + previous + previous + "\n";
    }
    CHECK_CONTAINS(
        test::error_from([&] { return yaml(bomb).resolved({.expansion_bytes = 100'000}); }).what(),
        "expansion_bytes");
}
