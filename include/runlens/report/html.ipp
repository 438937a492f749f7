#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/report/detail/diagnostics_section.hpp>
#include <runlens/report/detail/memory_sections.hpp>
#include <runlens/report/detail/record_details.hpp>
#include <runlens/report/detail/record_remarks.hpp>
#include <runlens/report/detail/timeline_sections.hpp>
#include <runlens/report/diff_text.hpp>
#include <runlens/report/html.hpp>
#include <runlens/report/page/detail/as_page.hpp>
#include <runlens/report/timeline/detail/build_timeline.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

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
inline constexpr std::string_view page_script =
#include <runlens/report/page/detail/page.js.inc>
    ;

inline constexpr std::size_t most_diagnostics_on_a_page = 100;

inline std::string fill_page(std::string_view data) {
    std::string script;
    for (auto const part :
         {widgets_script, charts_script, timeline_model_script, timeline_canvas_script,
          timeline_script, roofline_script, page_script}) {
        script += part;
    }
    std::string page{trim(page_frame)};
    // Last slot first, so that no search passes over what was put in.
    for (auto const& [slot, content] :
         {std::pair<std::string_view, std::string_view>{"{{script}}", script},
          {"{{data}}", data},
          {"{{style}}", page_style}}) {
        page.replace(page.find(slot), slot.size(), content);
    }
    return page + '\n';
}

inline void add_profile_sections(presentation& shown, run_profile const& profile,
                                 boost::json::value const& timeline) {
    auto const add = [&](section part) { shown.sections.push_back(std::move(part)); };
    auto const groups = group_steps(profile);
    add_time_sections(shown, profile, most_rows_on_a_page);
    add(timeline.is_null() ? outline_section(profile)
                           : capture_section(timeline, std::ssize(profile.ranks)));
    add(ranks_section(profile));
    add(steps_section(profile, groups));
    add(waiting_section(profile, groups));
    add(idle_section(profile));
    add(recorded_categories_section(profile));
    add(timeline.is_null() ? section{} : roofline_section(timeline));
    add(explained_section("Kernels",
                          "Summed over all devices. Kernels that overlap each count in full.",
                          work_totals_table(profile.kernels)));
    add(explained_section(
        "Operators", "The device time that each launched itself, not through another operator.",
        work_totals_table(profile.operators)));
    add(explained_section("Collectives", "", collectives_table(profile.collectives)));
}

inline std::string run_page(run_record const& run, boost::json::value const& whole_timeline) {
    constexpr std::size_t most_timeline_bytes = 3'500'000; // Only names full of `<` pass it.
    boost::json::value const none;
    auto const timeline_json = inert_json(whole_timeline);
    bool const fits = timeline_json.size() <= most_timeline_bytes;
    auto const& timeline = fits ? whole_timeline : none;
    presentation shown{.title = run.source,
                       .headline = record_headline(run),
                       .sections = {findings_section(run, true, true)}};
    if (run.hang) {
        shown.sections.push_back(
            section_of("Who waits for whom", waits_table(*run.hang, most_rows_on_a_page)));
    }
    if (run.profile) {
        add_profile_sections(shown, *run.profile, timeline);
    }
    if (run.memory) {
        add_memory_sections(shown, gravest_device(run.memory->devices), most_rows_on_a_page);
    }
    shown.sections.push_back(metrics_section(run.metrics));
    add_setup_sections(shown, run);
    shown.sections.push_back(section_of("Files", contents_table(run)));
    shown.sections.push_back(diagnostics_section(run.diagnostics, most_diagnostics_on_a_page));
    return fill_page(fits ? page_data(shown, timeline_json) : page_data(shown));
}

} // namespace detail

RUNLENS_INLINE std::string to_html(presentation const& shown) {
    return detail::fill_page(detail::page_data(shown));
}

RUNLENS_INLINE std::string to_html(run_record const& run) {
    return detail::run_page(run, nullptr);
}

RUNLENS_INLINE std::string to_html(explored_run const& run) {
    return run.timeline && run.record.profile
               ? detail::run_page(run.record, build_timeline(*run.timeline, *run.record.profile))
               : to_html(run.record);
}

RUNLENS_INLINE std::string to_html(run_diff const& result, run_record const& before,
                                   run_record const& after) {
    auto shown = present(result, {.top = detail::most_rows_on_a_page});
    if (result.differs) { // After the summary and the times.
        shown.sections.insert(shown.sections.begin() + 2,
                              detail::typical_steps_section(before, after));
    }
    shown.sections.push_back(
        detail::diagnostics_section(result.diagnostics, detail::most_diagnostics_on_a_page));
    return to_html(shown);
}

RUNLENS_INLINE std::string to_html(run_diff const& result) {
    return to_html(result, {}, {});
}

} // namespace runlens
