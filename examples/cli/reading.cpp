#include "reading.hpp"
#include "team.hpp"

#include <runlens/report/detail/cells.hpp>
#include <runlens/run/explore_run.hpp>
#include <runlens/run/record_run.hpp>

#include <charconv>
#include <cmath>

namespace cli {
namespace {

/// One line, without its end: `████······  42%  3/8 files  1.20 GB`.
std::string progress_line(runlens::job_progress const& state) {
    double const done =
        state.bytes == 0 ? 0
                         : static_cast<double>(state.bytes_done) / static_cast<double>(state.bytes);
    return fmt::format("{} {:3.0f}%  {}/{} files  {}",
                       runlens::detail::bar_glyphs({done, 0, 0, 1 - done}, 30), done * 100,
                       state.files_done, state.files, runlens::format_bytes(state.bytes_done));
}

runlens::device_peaks peaks_from(std::vector<std::string> const& items) {
    runlens::device_peaks peaks;
    auto const& names = runlens::field_names<runlens::device_peaks>;
    for (std::string_view const item : items) {
        auto const equals = std::min(item.find('='), item.size());
        auto const name = runlens::detail::to_lower(item.substr(0, equals));
        auto const place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        auto const text = item.substr(std::min(equals + 1, item.size()));
        double figure = 0;
        auto const end = std::from_chars(text.data(), text.data() + text.size(), figure).ptr;
        if (place >= runlens::detail::peak_fields.size() || end != text.data() + text.size() ||
            !std::isnormal(figure) || figure < 0) {
            throw_bad_value("--peak",
                            "expected fp64, fp32, tf32, fp16, bf16, fp8, int8 or bandwidth, and a "
                            "number, such as bf16=989; not '" +
                                std::string{item} + "'");
        }
        peaks.*runlens::detail::peak_fields.at(place) = figure;
    }
    return peaks;
}

std::optional<runlens::interval> window_from(std::string const& text) {
    if (text.empty()) {
        return std::nullopt;
    }
    auto const colon = text.find(':');
    auto const milliseconds = [](std::string const& part, runlens::nanoseconds if_empty) {
        return part.empty() ? if_empty : runlens::parse_microseconds(part + "e3");
    };
    auto const start = milliseconds(text.substr(0, colon), 0);
    auto const end = colon == std::string::npos
                         ? std::nullopt
                         : milliseconds(text.substr(colon + 1), runlens::greatest_time);
    if (!start || end <= start) {
        throw_bad_value("--window", "expected FROM:TO in milliseconds, such as 100:250.5");
    }
    return runlens::interval{*start, *end};
}

/// Each item is a number or a range, such as `3-7`.
std::set<std::int64_t> numbers_from(std::string const& flag,
                                    std::vector<std::string> const& items) {
    constexpr std::int64_t longest_range = 1'000'000;
    std::set<std::int64_t> numbers;
    for (std::string_view const item : items) {
        auto const dash = item.find('-');
        auto const first = runlens::detail::parse_integer<std::int32_t>(item.substr(0, dash));
        auto const last = dash == std::string_view::npos
                              ? first
                              : runlens::detail::parse_integer<std::int32_t>(item.substr(dash + 1));
        if (!first || last < first || *last - *first > longest_range) {
            throw_bad_value(flag, "expected N or N-M, not '" + std::string{item} + "'");
        }
        for (std::int64_t number = *first; number <= *last; ++number) {
            numbers.insert(number);
        }
    }
    return numbers;
}

runlens::job_options job_options_from(reading_arguments const& reading,
                                      common_arguments const& common, status_line& status) {
    return {.read = {.keep_python_frames = !reading.skip_python,
                     .clip_overruns = reading.clip_overruns,
                     .strict = common.strict,
                     .limits = limits_from(common)},
            .threads = reading.threads,
            .on_progress = [&status,
                            checkpoint = reading.checkpoint](runlens::job_progress const& state) {
                if (checkpoint) {
                    checkpoint();
                }
                if (status.is_due()) {
                    status.draw(progress_line(state));
                }
            }};
}

runlens::analysis_options analysis_options_from(reading_arguments const& reading) {
    runlens::analysis_options options{.rules = {reading.communication},
                                      .step_marker = reading.step_marker,
                                      .device_model = reading.device_model,
                                      .peaks = peaks_from(reading.peaks)};
    if (!reading.device_model.empty() &&
        runlens::peaks_of({.name = reading.device_model}).source.empty()) {
        throw_bad_value("--device-model", "no peaks are known for '" + reading.device_model +
                                              "'; give them with --peak");
    }
    if (reading.kernel_wait_us) {
        options.kernel_wait_limit =
            runlens::parse_microseconds(*reading.kernel_wait_us).value_or(-1);
        if (options.kernel_wait_limit < 0) {
            throw_bad_value("--kernel-wait", "expected a number of microseconds, such as 30");
        }
    }
    return options;
}

bool is_for_people(output_format format) {
    return format != output_format::json && format != output_format::csv;
}

} // namespace

runlens::summary_options options_from(reading_arguments const& reading,
                                      common_arguments const& common, status_line& status) {
    runlens::summary_options options{.job = job_options_from(reading, common, status),
                                     .analysis = analysis_options_from(reading),
                                     .ranks = numbers_from("--ranks", reading.ranks),
                                     .reads_all_ranks = reading.read_all};
    options.analysis.scope = {numbers_from("--steps", reading.steps), window_from(reading.window),
                              reading.annotation};
    options.analysis.short_names = is_for_people(common.format);
    return options;
}

runlens::summary_options options_from(trace_arguments const& arguments, status_line& status) {
    auto options = options_from(arguments.reading, arguments.common, status);
    options.analysis.sequence_operator = arguments.sequence_operator;
    if (!arguments.names.empty()) {
        options.analysis.short_names = arguments.names == "short";
    }
    return options;
}

std::optional<runlens::replay_graph> replay_of(std::vector<std::string> const& paths,
                                               reading_arguments const& reading,
                                               runlens::summary_options const& options) {
    return reading.loaded ? runlens::replay_job(reading.loaded->traces, options)
                          : replay_in_team({paths.begin(), paths.end()}, options);
}

std::optional<runlens::replay_graph> read_replay(replay_arguments const& arguments,
                                                 std::set<runlens::trace_view> views,
                                                 bool keeps_shapes) {
    status_line status;
    auto options = options_from(arguments.reading, arguments.common, status);
    options.views = std::move(views);
    options.job.read.keep_shapes = keeps_shapes;
    return replay_of(arguments.paths, arguments.reading, options);
}

runlens::explored_run read_run(std::string const& path, reading_arguments const& reading,
                               common_arguments const& common, run_detail detail) {
    std::optional<status_line> status{std::in_place};
    runlens::record_options options{options_from(reading, common, *status),
                                    detail != run_detail::figures};
    options.analysis.short_names = false; // The same page for every format.
    auto explored = detail == run_detail::timeline
                        ? runlens::explore_run(path, options)
                        : runlens::explored_run{runlens::record_run(path, options)};
    status.reset();
    auto const& run = explored.record;
    auto const used = run.profile ? run.profile->reading : runlens::trace_reading{};
    auto const& wanted = options.analysis;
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

} // namespace cli
