#include "support/checks.hpp"

#include <runlens/report/html.hpp>
#include <runlens/report/presentation.hpp>

#include <string>

namespace {

runlens::presentation saying(std::string const& words) {
    using runlens::column_kind;
    runlens::section_table const rows{
        .columns = {{"own\ntime"}, {"name", column_kind::name}, {"", column_kind::bar, 4}},
        .rows = {{{"1 ms", 1e6}, {words}, {.shares = {0.5, 0, 0, 0.5}}}},
        .rows_left_out = 2};
    runlens::remark const point{.kind = runlens::remark_kind::advice, .text = words, .code = words};
    return {.title = words,
            .headline = words,
            .verdicts = {{true, "passed", words, words}},
            .sections = {{"Empty"}, {words, {point, rows}, true}}};
}

} // namespace

TEST_CASE("text and Markdown lay out the same blocks") {
    CHECK(to_text(saying("x")) == "x\n\nx:\n> x\n      x\n"
                                  " own\ntime  name\n1 ms  x     ██··\n(2 more)\n\n"
                                  "passed  x: x\n");
    CHECK(to_markdown(saying("x")) == "## x\n\nx\n\n- **passed** `x`: x\n\n### x\n\n"
                                      "- x\n\n      x\n\n"
                                      "| own time | name |  |\n| ---: | --- | --- |\n"
                                      "| 1 ms | `x` | ██·· |\n\n(2 more)\n");
}

TEST_CASE("each renderer keeps every string as text") {
    auto const shown = saying("\x1B[2J</script>");
    CHECK((to_text(shown) + to_markdown(shown)).find('\x1B') == std::string::npos);
    CHECK(to_html(shown).find("2J</script>") == std::string::npos);
    CHECK_CONTAINS(to_markdown(shown), R"(2J\</script\>)");
}

TEST_CASE("a page that is too large loses rows, and says so") {
    runlens::section_table rows{{{"name", runlens::column_kind::name}}};
    rows.rows.resize(8000, {{std::string(1000, 'n')}});
    auto const page = to_html(runlens::presentation{.sections = {{"Names", {rows}}}});
    CHECK(page.size() < 5'000'000);
    CHECK_CONTAINS(page, "(3,500 more; the JSON has all)");
}
