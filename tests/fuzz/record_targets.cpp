#include "targets.hpp"

#include <runlens/config/load.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/report/diff_text.hpp>
#include <runlens/report/html.hpp>
#include <runlens/report/record_text.hpp>
#include <runlens/run/diff_runs.hpp>
#include <runlens/run/record_file.hpp>

void fuzz::record(std::string_view bytes) {
    static auto const sample = runlens::load_record(RUNLENS_FIXTURES "/record_schema_1.json");
    static runlens::diff_options const gates{
        .gates = {runlens::parse_gate("step_time>+5%"), runlens::parse_gate("loss<-1")}};
    auto const run = read_record(parse_config(bytes, runlens::file_format::json));
    require(!diff_runs(run, run).differs, "a run does not differ from itself");
    auto const change =
        bytes.size() % 2 == 0 ? diff_runs(sample, run, gates) : diff_runs(run, sample, gates);
    require(runlens::detail::is_valid_utf8(to_text(run) + to_text(change) + to_markdown(change)),
            "output is UTF-8");
    if (bytes.size() % 16 == 0) { // The comparison is slow, and does little with the figures.
        auto const page = to_html(run);
        require(page.find("</script>", page.find("</script>") + 1) == page.rfind("</script>"),
                "the page has two scripts");
    }
}
