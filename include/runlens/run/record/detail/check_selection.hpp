#pragma once

#include <runlens/core/error.hpp>
#include <runlens/job/selection.hpp>
#include <runlens/run/record/detail/record_wording.hpp>
#include <runlens/run/record/run_record.hpp>

namespace runlens::detail {

/// Throws unless the record is of the ranks and steps that `options` choose, if they choose any.
inline void check_selection(run_record const& run, summary_options const& options) {
    require_whole_steps(options, "a record");
    auto const wanted = describe_selection(options);
    auto const refuse = [&](std::string const& reason) {
        throw error{error_code::invalid_argument,
                    record_words::cannot_choose(wanted, reason),
                    {.file = run.source}};
    };
    if (wanted.empty()) {
        return;
    }
    if (!run.profile) {
        refuse(record_words::has_no_traces);
    } else if (run.profile->reading.selection != wanted) {
        refuse(record_words::recorded_otherwise(run.profile->reading.selection));
    } else if (!options.analysis.scope.steps.empty() && run.profile->steps.empty()) {
        refuse(record_words::has_no_such_steps);
    }
}

} // namespace runlens::detail
