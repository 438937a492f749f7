// A trainer's settings: defaults, overrides, variants and the command line.

#include "support/checks.hpp"
#include "support/files.hpp"

#include <runlens/config/arguments.hpp>
#include <runlens/format/from_value.hpp>

namespace settings_test {

using namespace std::chrono_literals;

struct adam {
    double lr = 1e-3;
    double decay = 0;
};

struct sgd {
    double lr = 0.1;
    double decay = 0;
};

struct lion {
    double beta = 0.9;
};

struct layer {
    int dim = 8;
    bool bias = true;
};

enum class tile { t64 = 64, t128 = 128, t1234 = 1234 };

struct job {
    std::string name = "run";
    int batch_size = 4;
    bool resume = false;
    std::variant<adam, sgd, lion> optim = sgd{.decay = 0.5};
    std::vector<layer> layers{{16, false}, {32}, {48}};
    std::map<std::string, double> weights{{"a", 1}, {"b-c", 2}};
    std::array<int, 3> grid{1, 2, 3};
    std::chrono::milliseconds timeout = 2s;
    settings_test::tile tile = tile::t64;
};

struct source {
    static constexpr std::array required_fields{"path"};
    std::string path;
    int workers = 1;
};

struct needy {
    source train;
    source test{.path = "given"};
    std::optional<source> extra;
};

template <class Settings = job>
runlens::parsed_arguments<Settings> parsed(std::vector<char const*> arguments) {
    arguments.insert(arguments.begin(), "bin/train");
    return runlens::parse_arguments<Settings>(static_cast<int>(arguments.size()), arguments.data());
}

job with(std::vector<char const*> const& arguments) {
    return parsed(arguments).settings;
}

std::string refusal(std::vector<char const*> const& arguments) {
    return test::error_from([&] { parsed(arguments); }).what();
}

std::string one_line(auto const& value) {
    return runlens::to_json(value, {.indent = 0});
}

TEST_CASE("an override changes the default alternative, and a tag chooses another") {
    CHECK(one_line(with({"optim.lr=0.01"}).optim) == R"({"type":"sgd","lr":0.01,"decay":0.5})");
    CHECK(one_line(with({"optim.type=Adam"}).optim) == R"({"type":"adam","lr":0.001,"decay":0.0})");
    CHECK(one_line(with({"optim.beta=0.5"}).optim) == R"({"beta":0.5})");
    CHECK_CONTAINS(refusal({"optim.type=lamb"}), "optim.type: expected one of adam, sgd, lion");
    CHECK(runlens::from_value<std::variant<adam, sgd>>({{"lr", 1}}).index() == 0);
    CHECK(runlens::from_value<std::variant<adam, lion>>({{"beta", 1}}, {.allow_unknown_keys = true})
              .index() == 1);
}

TEST_CASE("an override changes one item of a default, and a whole value replaces it") {
    CHECK(
        one_line(with({"layers[0].dim=64", "layers[2].bias=no", "layers[3].dim=1"}).layers) ==
        R"([{"dim":64,"bias":false},{"dim":32,"bias":true},{"dim":48,"bias":false},{"dim":1,"bias":true}])");
    CHECK(one_line(with({"layers=[{dim: 5}]"}).layers) == R"([{"dim":5,"bias":true}])");
    CHECK(one_line(with({"--weights.b-c=7"}).weights) == R"({"a":1.0,"b-c":7.0})");
    CHECK(one_line(with({"weights={z: 1}"}).weights) == R"({"z":1.0})");
    CHECK(with({"grid[1]=9"}).grid == std::array{1, 9, 3});
    CHECK_CONTAINS(refusal({"layers[5].dim=1"}), "no such item in a list of 3");

    auto from_yaml = runlens::parse_config("name: x # kept", runlens::file_format::yaml);
    from_yaml.apply_override("layers[1].dim=2");
    from_yaml.apply_override("batch_size=2");
    CHECK(from_yaml.as<job>().layers.at(2).dim == 48);
}

TEST_CASE("a number is text as it was typed") {
    for (std::string const text : {"2024", "1.10", "007", "1e5", "0x1F", "true"}) {
        CHECK(with({("name=" + text).c_str()}).name == text);
    }
    CHECK(runlens::from_value<std::variant<std::string, double>>(7).index() == 1);
    CHECK_CONTAINS(test::error_from([] { runlens::from_value<std::string>(1.1); }).what(),
                   "quotes");
}

TEST_CASE("a duration takes a unit, and is not rounded") {
    CHECK(with({"timeout=5s"}).timeout == 5s);
    CHECK(with({"timeout=0.1 s"}).timeout == 100ms);
    CHECK(with({"timeout=1h30m"}).timeout == 90min);
    CHECK(with({"timeout=250"}).timeout == 250ms);
    for (char const* bad :
         {"timeout=5us", "timeout=5x", "timeout=s", "timeout=1.2.3s", "timeout=''"}) {
        CHECK_CONTAINS(refusal({bad}), "a duration such as 5s");
    }
}

TEST_CASE("an enumerator of any value is read as it was written") {
    CHECK(one_line(tile::t128) == R"("t128")");
    for (auto const value : {tile::t64, tile::t128, tile::t1234}) {
        CHECK(runlens::from_value<tile>(runlens::to_value(value)) == value);
    }
    CHECK(runlens::from_value<tile>(128) == tile::t128);
    CHECK_CONTAINS(refusal({"tile=256"}), "one of t64, t128");
}

TEST_CASE("a required field must be given, wherever it lies") {
    CHECK(test::error_from([] { parsed<needy>({}); }).what() ==
          std::string{"train.path: it is required, and was not given"});
    CHECK(parsed<needy>({"train.path=''"}).settings.test.path == "given");
    CHECK_CONTAINS(test::error_from([] {
                       parsed<needy>({"train.path=a", "extra.workers=2"});
                   }).what(),
                   "extra.path");
}

TEST_CASE("files come before overrides, and flags take any usual form") {
    test::scratch_folder folder;
    auto const first = folder.write("lr=1/a.yaml", "name: a\nbatch_size: 1\nname: b");
    auto const second = folder.write("b.json", R"({"batch_size": 2, "resume": true})");
    auto const result = parsed({"--batch-size", "3", first.c_str(), "--config", second.c_str()});
    CHECK(result.settings.name == "b");
    CHECK(result.settings.batch_size == 3);
    CHECK(result.settings.resume);
    CHECK(test::codes(result.diagnostics) == "duplicate_key");

    CHECK(with({"--resume", second.c_str()}).batch_size == 2);
    CHECK_FALSE(with({second.c_str(), "--resume", "false"}).resume);
    CHECK(with({"--batch_size", "-2"}).batch_size == -2);
    CHECK_CONTAINS(refusal({"--batch-sise=2"}), "did you mean 'batch_size'");
    CHECK_CONTAINS(refusal({"--name"}), "--name needs a value");
    CHECK_CONTAINS(refusal({"-x"}), "see --help");
}

TEST_CASE("arguments take Hydra's prefixes") {
    CHECK(with({"+batch_size=2", "++batch_size=3"}).batch_size == 3);
    CHECK(with({"batch_size=2", "~batch_size"}).batch_size == job{}.batch_size);
    CHECK_CONTAINS(refusal({"~/absent.yaml"}), "absent.yaml");
}

TEST_CASE("the help lists every field with its default") {
    auto help = parsed({"nonsense=1", "--help"}).help + parsed<needy>({"-h"}).help;
    help.erase(
        std::unique(help.begin(), help.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
        help.end());
    for (char const* line :
         {"Usage: train ", "batch_size integer 4", "optim.type adam|sgd|lion sgd",
          "optim.decay number 0.5 (sgd)", "optim.beta number 0.9 (lion)", "timeout duration 2000ms",
          "tile t64|t128 t64", "train.path text required"}) {
        CHECK_CONTAINS(help, line);
    }
    CHECK(parsed({}).help.empty());
}

} // namespace settings_test
