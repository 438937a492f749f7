#pragma once

// Self-contained pages. C++ only puts the data into them; detail/page/ holds the pages themselves,
// each file one raw string, so that the library needs no build step.

#include <runlens/format/json.hpp>
#include <runlens/report/detail/diff_sections.hpp>
#include <runlens/report/detail/record_sentences.hpp>
#include <runlens/run/run_diff.hpp>
#include <runlens/run/run_record.hpp>

#include <string>
#include <string_view>

namespace runlens {
namespace detail {

inline constexpr std::string_view page_frame =
#include <runlens/report/detail/page/frame.html.inc>
    ;
inline constexpr std::string_view page_style =
#include <runlens/report/detail/page/style.css.inc>
    ;
inline constexpr std::string_view widgets_script =
#include <runlens/report/detail/page/widgets.js.inc>
    ;
inline constexpr std::string_view charts_script =
#include <runlens/report/detail/page/charts.js.inc>
    ;
inline constexpr std::string_view run_script =
#include <runlens/report/detail/page/run.js.inc>
    ;
inline constexpr std::string_view diff_script =
#include <runlens/report/detail/page/diff.js.inc>
    ;

/// With no `<` in the data, nothing in it can end its element. Scripts only ever set it as text.
inline std::string fill_page(boost::json::object const& data, std::string const& script) {
    std::string inert;
    for (char const c : to_json(data, {.indent = 0, .non_finite_as_null = true})) {
        c == '<' ? inert += "\\u003c" : inert += c;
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

} // namespace detail

/// The report of a run. It loads nothing, so it opens offline.
inline std::string to_html(run_record const& run) {
    return detail::fill_page({{"headline", detail::record_headline(run)},
                              {"remarks", to_value(detail::record_remarks(run))},
                              {"record", to_value(run)}},
                             std::string{detail::widgets_script}
                                 .append(detail::charts_script)
                                 .append(detail::run_script));
}

inline std::string to_html(run_diff const& result) {
    return detail::fill_page({{"before", detail::compared_text(result.before)},
                              {"after", detail::compared_text(result.after)},
                              {"diff", to_value(result)}},
                             std::string{detail::widgets_script}.append(detail::diff_script));
}

} // namespace runlens
