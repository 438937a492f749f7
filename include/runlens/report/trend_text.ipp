#pragma once

#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/diff_sections.hpp>
#include <runlens/report/trend_text.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline section_cell trend_cell(std::optional<double> value, gate_unit unit) {
    return figure_cell(value, [&](double known) {
        return unit == gate_unit::time    ? format_duration(known)
               : unit == gate_unit::bytes ? format_bytes(known)
                                          : fmt::format("{:.4g}", known);
    });
}

inline remark level_change_remark(figure_trend const& figure, level_change const& change) {
    auto const sized = [&](double value) { return trend_cell(value, figure.unit).text; };
    std::vector<std::string> parts;
    for (auto const& part : change.parts) {
        parts.push_back(fmt::format("{} {}, from {} to {}", with_spaces(part.kind),
                                    fit(part.name, 60), sized(part.before), sized(part.after)));
    }
    bool const has_risen = change.after > change.before;
    auto const more_is_better =
        figure.unit == gate_unit::absolute ? is_more_better(figure.name) : false;
    auto cause = change.workload ? diff_words::workload_changed(*change.workload) + ' ' : "";
    if (change.is_drift) {
        cause += "The change is gradual, so no single run accounts for it.";
    } else if (!change.settings.empty()) {
        cause += diff_words::changes("With it came", change.settings);
    } else {
        cause += "No recorded setting changed there.";
    }
    return {more_is_better == !has_risen ? remark_kind::problem : remark_kind::finding,
            fmt::format("{} {} {} {}, from {} to {}{}.", fit(figure.name, 60),
                        has_risen ? "rose" : "fell", change.is_drift ? "around" : "at", change.run,
                        sized(change.before), sized(change.after),
                        change.relative ? " (" + signed_percent(change.relative) + ')' : ""),
            "", (parts.empty() ? "" : "What moved: " + joined(parts, "; ") + ". ") + cause};
}

inline section trend_findings(run_trend const& trend, std::size_t top) {
    section part{"Changes"};
    std::size_t changes = 0;
    for (auto const& figure : trend.figures) {
        for (auto change = figure.changes.rbegin(); change != figure.changes.rend(); ++change) {
            if (++changes <= top) {
                add_remark(part, level_change_remark(figure, *change));
            }
        }
    }
    add_paragraph(part, more_rows_text({.rows_left_out = changes - std::min(changes, top),
                                        .how_to_see_more = "see --top"}));
    if (std::ranges::none_of(trend.figures,
                             [](auto const& figure) { return figure.noise.has_value(); })) {
        add_caveats(part, {"Cannot tell: it takes six runs with a figure to know its noise."});
    } else if (changes == 0) {
        add_remark(part, {remark_kind::all_clear,
                          "No figure changed its level by more than its noise allows."});
    }
    for (auto const& figure : trend.figures) {
        if (!figure.odd_runs.empty() && figure.odd_runs.back() == trend.runs.back() &&
            part.blocks.size() < 2 * top) {
            add_caveats(part,
                        {fit(figure.name, 60) + " is far from its level in the newest run. The "
                                                "next run will tell whether that lasts."});
        }
    }
    std::vector<std::string> lacking;
    for (auto const& figure : trend.figures) {
        if (trend.runs.size() > 1 && !figure.values.back() &&
            figure.values[trend.runs.size() - 2]) {
            lacking.push_back(fit(figure.name, 60));
        }
    }
    if (!lacking.empty() && std::ranges::count(trend.unread_runs, trend.runs.back()) == 0) {
        add_remark(part, {remark_kind::problem,
                          "The newest run lacks " + diff_words::first_few(lacking) + '.'});
    }
    if (!trend.unread_runs.empty()) {
        add_remark(part, {remark_kind::problem,
                          "Could not be read: " + diff_words::first_few(trend.unread_runs) + '.'});
    }
    return part;
}

inline section_table trend_figures_table(run_trend const& trend, std::size_t top) {
    auto const cells_of = [](figure_trend const& figure) {
        auto const level = std::find_if(figure.levels.rbegin(), figure.levels.rend(),
                                        [](auto const& one) { return one.has_value(); });
        return cells{{figure.name},
                     trend_cell(figure.values.back(), figure.unit),
                     trend_cell(level == figure.levels.rend() ? std::nullopt : *level, figure.unit),
                     trend_cell(figure.noise, figure.unit),
                     figure.noise ? count_cell(std::ssize(figure.changes))
                                  : section_cell{unknown_figure},
                     {figure.odd_runs.empty() ? unknown_figure : joined(figure.odd_runs)}};
    };
    auto data = table_of({name_column("figure", 36),
                          {"newest"},
                          {"level"},
                          {"noise"},
                          {"changes"},
                          name_column("odd runs", 28)},
                         trend.figures, cells_of, top);
    drop_unknown_columns(data);
    data.how_to_see_more = "see --top";
    return data;
}

inline chart trend_chart(run_trend const& trend) {
    boost::json::array rows;
    for (auto const& figure : trend.figures) {
        rows.push_back(boost::json::object{{"name", string_value(figure.name)},
                                           {"unit", to_value(figure.unit)},
                                           {"values", to_value(figure.values)},
                                           {"levels", to_value(figure.levels)}});
    }
    return {"histories", {{"runs", to_value(trend.runs)}, {"rows", std::move(rows)}}};
}

} // namespace detail

RUNLENS_INLINE presentation present(run_trend const& trend, std::size_t top) {
    if (trend.runs.empty()) {
        return {"Trend"};
    }
    auto figures = detail::section_of("Figures", detail::trend_figures_table(trend, top));
    figures.blocks.emplace(figures.blocks.begin(), detail::trend_chart(trend));
    return {.title = "Trend",
            .headline =
                fmt::format("{}, from {} to {}", detail::counted(std::ssize(trend.runs), "run"),
                            trend.runs.front(), trend.runs.back()),
            .verdicts = detail::shown_verdicts(trend.gates),
            .sections = {detail::trend_findings(trend, top), std::move(figures)}};
}

RUNLENS_INLINE std::string to_text(run_trend const& trend, std::size_t top) {
    return to_text(present(trend, top));
}

RUNLENS_INLINE table trend_table(run_trend const& trend) {
    table all{{"figure", "run", "value", "level", "is_change"}};
    for (auto const& figure : trend.figures) {
        for (std::size_t i = 0; i < trend.runs.size(); ++i) {
            all.rows.push_back(
                {to_value(figure.name), to_value(trend.runs[i]), to_value(figure.values.at(i)),
                 to_value(figure.levels.at(i)),
                 std::ranges::count(figure.changes, trend.runs[i], &level_change::run) > 0});
        }
    }
    return all;
}

} // namespace runlens
