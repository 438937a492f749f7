#include "commands.hpp"
#include "reading_options.hpp"

#include <runlens/run/explore_run.hpp>
#include <runlens/run/record_run.hpp>

runlens::explored_run cli::read_run(std::string const& path, reading_arguments const& reading,
                                    common_arguments const& common, run_detail detail) {
    auto explored = [&] {
        status_line status;
        runlens::record_options const options{job_options_from(reading, common, status),
                                              analysis_options_from(reading),
                                              detail != run_detail::figures};
        return detail == run_detail::timeline
                   ? runlens::explore_run(path, options)
                   : runlens::explored_run{runlens::record_run(path, options)};
    }();
    auto const& run = explored.record;
    auto const used = run.profile ? run.profile->reading : runlens::trace_reading{};
    auto const wanted = analysis_options_from(reading);
    for (auto const& [flag, is_unused] :
         {std::pair{"--step-marker",
                    !reading.step_marker.empty() && used.step_marker != wanted.step_marker},
          {"--communication",
           !reading.communication.empty() && used.communication != reading.communication},
          {"--kernel-wait",
           reading.kernel_wait_us && used.kernel_wait_limit_ns != wanted.kernel_wait_limit},
          {"--clip-overruns", reading.clip_overruns && !used.clip_overruns}}) {
        warn_if_unused(is_unused, flag,
                       "for " + path +
                           (run.profile ? ", a saved record" : ", which has no traces"));
    }
    return explored;
}
