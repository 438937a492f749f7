#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/diff_sections.hpp>
#include <runlens/report/detail/record_sentences.hpp>
#include <runlens/report/html.hpp>
#include <runlens/report/page/detail/page_data.hpp>
#include <runlens/run/compare/detail/compared_steps.hpp>
#include <runlens/run/compare/detail/diff_times.hpp>
#include <runlens/run/record/run_profile.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline constexpr std::string_view page_frame =
#include <runlens/report/page/detail/frame.html.inc>
    ;
inline constexpr std::string_view page_style =
#include <runlens/report/page/detail/style.css.inc>
    ;
inline constexpr std::string_view widgets_script =
#include <runlens/report/page/detail/widgets.js.inc>
    ;
inline constexpr std::string_view charts_script =
#include <runlens/report/page/detail/charts.js.inc>
    ;
inline constexpr std::string_view timeline_model_script =
#include <runlens/report/page/detail/timeline_model.js.inc>
    ;
inline constexpr std::string_view timeline_canvas_script =
#include <runlens/report/page/detail/timeline_canvas.js.inc>
    ;
inline constexpr std::string_view timeline_script =
#include <runlens/report/page/detail/timeline.js.inc>
    ;
inline constexpr std::string_view roofline_script =
#include <runlens/report/page/detail/roofline.js.inc>
    ;
inline constexpr std::string_view run_script =
#include <runlens/report/page/detail/run.js.inc>
    ;
inline constexpr std::string_view diff_script =
#include <runlens/report/page/detail/diff.js.inc>
    ;

inline std::string fill_page(boost::json::object const& data, std::string_view own_script) {
    auto const inert = inert_json(data);
    std::string script;
    for (auto const part : {widgets_script, charts_script, timeline_model_script,
                            timeline_canvas_script, timeline_script, own_script}) {
        script += part;
    }
    std::string page{trim(page_frame)};
    // Last slot first, so that no search passes over what was put in.
    for (auto const& [slot, content] :
         {std::pair<std::string_view, std::string_view>{"{{script}}", script},
          {"{{data}}", inert},
          {"{{style}}", page_style}}) {
        page.replace(page.find(slot), slot.size(), content);
    }
    return page + '\n';
}

inline std::string run_page(run_record run, boost::json::value timeline) {
    constexpr std::size_t most_advice = 20;
    constexpr std::size_t most_timeline_bytes = 3'500'000; // Only names full of `<` pass it.
    boost::json::value data{{"headline", record_headline(run)},
                            {"remarks", to_value(record_remarks(run, most_advice))}};
    if (inert_json(timeline).size() > most_timeline_bytes) {
        timeline = nullptr;
    }
    if (auto& profile = run.profile) {
        if (auto const whole = whole_steps(*profile); !whole.steps.empty()) {
            data.as_object()["mean_step_ns"] = mean_of(whole).time_ns;
        }
        // Only a comparison uses these figures.
        for (auto* const rows : {&profile->kernels, &profile->operators, &profile->categories,
                                 &profile->host_ranges}) {
            std::ranges::for_each(*rows, [](work_total& row) { row.by_step_ns = {}; });
        }
    }
    auto& record = data.as_object()["record"] = to_value(run);
    shorten_long_texts(data);
    std::vector<cuttable_part> parts;
    add_cuttable_parts(parts, record, "profile");
    add_cuttable_parts(parts, record.at("profile"));
    auto cuts = cut_to_fit(std::move(parts), most_page_data_bytes - inert_json(timeline).size());
    data.as_object()["cuts"] = std::move(cuts);
    data.as_object()["timeline"] = std::move(timeline);
    return fill_page(data.as_object(), std::string{roofline_script}.append(run_script));
}

inline boost::json::value typical_step_of(run_record const& run) {
    if (!run.profile) {
        return nullptr;
    }
    return {{"rank", run.profile->timeline_rank}, {"sketch", to_value(run.profile->timeline)}};
}

} // namespace detail

RUNLENS_INLINE std::string to_html(run_record const& run) {
    return detail::run_page(run, nullptr);
}

RUNLENS_INLINE std::string to_html(explored_run const& run) {
    return detail::run_page(run.record, run.timeline);
}

RUNLENS_INLINE std::string to_html(run_diff const& result, run_record const& before,
                                   run_record const& after) {
    boost::json::value data{
        {"before", detail::compared_text(result.before)},
        {"after", detail::compared_text(result.after)},
        {"diff", to_value(result)},
        {"steps",
         {{"before", detail::typical_step_of(before)}, {"after", detail::typical_step_of(after)}}}};
    detail::shorten_long_texts(data);
    std::vector<detail::cuttable_part> parts;
    detail::add_cuttable_parts(parts, data.at("diff"));
    detail::add_cuttable_parts(parts, data.at("steps"));
    auto cuts = detail::cut_to_fit(std::move(parts), detail::most_page_data_bytes);
    data.as_object()["cuts"] = std::move(cuts);
    return detail::fill_page(data.as_object(), detail::diff_script);
}

RUNLENS_INLINE std::string to_html(run_diff const& result) {
    return to_html(result, {}, {});
}

} // namespace runlens
