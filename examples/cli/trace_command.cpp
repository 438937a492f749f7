#include "commands.hpp"
#include "console.hpp"

#include <runlens/format/csv.hpp>
#include <runlens/format/json.hpp>
#include <runlens/job/summarize_traces.hpp>
#include <runlens/report/progress_bar.hpp>
#include <runlens/report/trace_tables.hpp>
#include <runlens/report/trace_text.hpp>

namespace cli {
namespace {

runlens::summary_options options_from(trace_arguments const& arguments) {
    runlens::summary_options options;
    options.job.threads = arguments.threads;
    options.job.read.keep_python_frames = !arguments.skip_python;
    options.job.read.clip_overruns = arguments.clip_overruns;
    options.job.read.strict = arguments.common.strict;
    options.job.read.limits = limits_from(arguments.common);
    options.analysis.rules.communication = arguments.communication;
    if (arguments.kernel_wait_us) {
        auto const limit = runlens::parse_microseconds(*arguments.kernel_wait_us).value_or(-1);
        if (limit < 0) {
            throw_usage("--kernel-wait: expected a number of microseconds, such as 30");
        }
        options.analysis.kernel_wait_limit = limit;
    }
    options.short_names = arguments.names.empty() ? arguments.common.format == output_format::text
                                                  : arguments.names == "short";
    return options;
}

runlens::trace_summary summarize_with_progress(trace_arguments const& arguments) {
    status_line status;
    auto options = options_from(arguments);
    options.job.on_progress = [&status](runlens::job_progress const& state) {
        if (status.is_due()) {
            status.draw(runlens::progress_line(state));
        }
    };
    return runlens::summarize_traces({arguments.paths.begin(), arguments.paths.end()}, options);
}

} // namespace

void run_trace(trace_arguments const& arguments) {
    std::vector<runlens::trace_view> views;
    for (auto const& name : arguments.views) {
        views.push_back(choice_from<runlens::trace_view>("--show", name));
    }
    if (arguments.common.format == output_format::csv && views.size() > 1) {
        throw_usage("--show: a CSV file holds one table; choose one view");
    }

    auto const summary = summarize_with_progress(arguments);
    print_diagnostics(summary.diagnostics);
    switch (arguments.common.format) {
    case output_format::text:
        print_result(runlens::to_text(summary, {.views = views, .top = arguments.top}));
        break;
    case output_format::json:
        print_result(runlens::to_json(summary) + '\n');
        break;
    case output_format::csv:
        print_result(runlens::to_csv(
            view_table(summary, views.empty() ? runlens::trace_view::devices : views.front())));
        break;
    }
}

} // namespace cli
