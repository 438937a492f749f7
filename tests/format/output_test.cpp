#include "support/checks.hpp"

#include <runlens/format/csv.hpp>
#include <runlens/format/detail/json/json_reader.hpp>
#include <runlens/format/detail/json/json_value_parser.hpp>
#include <runlens/format/detail/yaml/yaml_writer.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/text_table.hpp>

#include <bit>
#include <limits>
#include <map>
#include <set>
#include <sstream>

namespace {

enum class color { red, dark_blue };

class opaque_id {
public:
    explicit opaque_id(int number) : number_{number} {}
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

struct duration_figures {
    int sum = 0;
    std::optional<double> mean{};
};

struct kernel_row {
    std::string name;
    std::optional<duration_figures> dur{};
    std::vector<int> grid{};
};

template <class T>
std::string one_line(T const& value) {
    return runlens::to_json(value, {.indent = 0});
}

} // namespace

template <>
struct runlens::representation<opaque_id> {
    static std::string to(opaque_id const& id) { return "#" + std::to_string(id.number()); }
};

TEST_CASE("every supported type has a JSON form") {
    using namespace std::chrono_literals;
    CHECK(one_line(kernel_row{"k", {{3, {}}}, {1, 2}}) ==
          R"({"name":"k","dur":{"sum":3,"mean":null},"grid":[1,2]})");
    CHECK(one_line(std::array{color::dark_blue, static_cast<color>(9)}) == R"(["dark_blue",9])");
    CHECK(one_line(std::pair{true, 'x'}) == R"([true,"x"])");
    CHECK(one_line(std::tuple{std::int8_t{-1}, UINT64_MAX, INT64_MIN}) ==
          "[-1,18446744073709551615,-9223372036854775808]");
    CHECK(one_line(std::vector<std::variant<std::monostate, int, std::string>>{{}, 1, "a"}) ==
          R"([null,1,"a"])");
    CHECK(one_line(std::vector<bool>{true, false}) == "[true,false]");
    CHECK(one_line(std::set{2, 1}) == "[1,2]");
    CHECK(one_line(std::filesystem::path{"a/b"}) == R"("a/b")");
    CHECK(one_line(std::pair{250ms, std::chrono::duration<double>{1.5}}) == "[250,1.5]");
    CHECK(one_line(std::vector{opaque_id{7}}) == R"(["#7"])");
    CHECK(one_line("text") == R"("text")");
    CHECK(one_line(static_cast<char const*>(nullptr)) == "null");
}

TEST_CASE("maps become objects unless that would lose something") {
    CHECK(one_line(std::map<int, int>{{1, 2}}) == R"({"1":2})");
    CHECK(one_line(std::map<color, int>{{color::red, 2}}) == R"({"red":2})");
    CHECK(one_line(std::map<std::pair<int, int>, int>{{{1, 2}, 3}}) == "[[[1,2],3]]");
    CHECK(one_line(std::multimap<int, int>{{1, 2}, {1, 3}}) == "[[1,2],[1,3]]");
}

TEST_CASE("JSON is indented by default") {
    CHECK(runlens::to_json(kernel_row{"k", {}, {}}) ==
          "{\n  \"name\": \"k\",\n  \"dur\": null,\n  \"grid\": []\n}");
}

TEST_CASE("doubles print in their shortest exact form") {
    CHECK(one_line(std::vector{0.1, 100.0, -0.0, 1e-5, 1e21, 5e-324, 0.1 + 0.2}) ==
          "[0.1,100.0,-0.0,1e-05,1e+21,5e-324,0.30000000000000004]");
    CHECK(one_line(0.1F) == "0.1");

    test::dice dice{1};
    for (int i = 0; i < 20'000; ++i) {
        auto const value = std::bit_cast<double>(dice.bits());
        if (std::isfinite(value)) {
            REQUIRE(std::strtod(one_line(value).c_str(), nullptr) == value);
        }
    }
}

TEST_CASE("JSON never drops a NaN in silence") {
    kernel_row const row{"k", {{0, std::numeric_limits<double>::quiet_NaN()}}};
    CHECK(test::error_from([&] { one_line(row); }).where().key_path == "dur.mean");
    CHECK_CONTAINS(runlens::to_json(row, {.non_finite_as_null = true}), R"("mean": null)");
}

TEST_CASE("strings are valid UTF-8 and inert") {
    CHECK(one_line("a\"\\\n\x01\xFFé\xC2\x9B") == "\"a\\\"\\\\\\n\\u0001\uFFFDé\\u009b\"");
    CHECK(runlens::printable("\x1B[2J\r\xFF") == "\\u001b[2J\\r\uFFFD");
}

TEST_CASE("nested column names are flattened") {
    CHECK(runlens::flatten_column_name({"dur", "sum"}) == "dur_sum");
    CHECK(runlens::flatten_column_name(test::strings{"", "name", ""}) == "name");

    std::vector<kernel_row> const rows{{"é\n", {}, {1, 2}}, {"long name", {{1200, 0.5}}, {}}};
    CHECK(runlens::to_text(runlens::to_table(rows)) == "name       dur_sum  dur_mean  grid\n"
                                                       "é\\n              -         -  [1,2]\n"
                                                       "long name     1200       0.5  []\n");
}

TEST_CASE("tables of odd shapes") {
    using runlens::to_csv, runlens::to_table;
    struct clash {
        int dur_sum;
        duration_figures dur;
    };
    using row = std::map<std::string, int>;
    CHECK(to_csv(to_table(std::vector<kernel_row>{})) == "name,dur_sum,dur_mean,grid\n");
    CHECK(to_csv(to_table(clash{1, {2}})) == "dur_sum,dur_sum_2,dur_mean\n1,2,\n");
    CHECK(to_csv(to_table(std::vector<row>{{{"a", 1}}, {{"b", 2}}})) == "a,b\n1,\n,2\n");
    CHECK(to_csv(to_table(std::vector<std::optional<int>>{1, {}})) == "value\n1\n\"\"\n");
}

TEST_CASE("CSV quotes what it must, and defuses formulas but not numbers") {
    struct cell {
        std::string text;
        int number;
    };
    std::vector<cell> const rows{{"a,\"b\"\nc", -1}, {"=1+1", 2}, {"-x", 3}, {"@y\x1B", 4}};
    CHECK(runlens::to_csv(runlens::to_table(rows)) ==
          "text,number\n\"a,\"\"b\"\"\nc\",-1\n'=1+1,2\n'-x,3\n'@y\\u001b,4\n");
}

TEST_CASE("JSON read in one pass has the values and the faults of JSON read with its places") {
    namespace detail = runlens::detail;
    runlens::limits const bounds{.nesting_depth = 4};
    detail::json_value_parser parser{bounds};
    for (
        std::string_view const text :
        {R"({"a": 0.30000000000000004, "b": -0, "c": -0.0, "d": 1E400, "e": 1e-400, "f": 0})",
         R"([9223372036854775807, 9223372036854775808, 18446744073709551616, -9223372036854775809])",
         R"({"NaN": NaN, "b": [-Infinity, Infinity], "c": "\"NaN\" \u00e9\n"})",
         R"({"a": 1, "b": {"c": null}, "a": true})", "7", "-1.5", "NaN", " {} \r", "{} {}",
         R"({"a": 1,,})", R"({"a": [1, "b)", "[[[[[1]]]]]", "[xNaN]", "\"\xFF\"", "[1]"}) {
        CAPTURE(text);
        detail::source_text const source{text, nullptr};
        boost::system::error_code failure;
        auto const value = parser.parse(text, failure);
        if (auto const fault = find_json_fault(source, bounds, false)) {
            CHECK(failure == fault->failure);
            continue;
        }
        std::vector<runlens::diagnostic> ignored;
        auto const expected = detail::json_builder{source, ignored}.build();
        CHECK(!failure);
        CHECK(detail::write_yaml({&value}) == detail::write_yaml({&expected.value}));
    }
}

TEST_CASE("a table goes to a stream as its text") {
    auto const table = runlens::to_table(std::map<std::string, int>{{"a", 1}});
    std::ostringstream out;
    out << table;
    CHECK(out.str() == "a\n1\n");
}
