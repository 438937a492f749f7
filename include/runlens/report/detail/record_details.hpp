#pragma once

// The sections of a run for which only a page has room.

#include <runlens/format/detail/cell_text.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/record_sections.hpp>
#include <runlens/report/detail/step_charts.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Nobody reads further, and each row makes a page slower to write and to open.
inline constexpr std::size_t most_rows_on_a_page = 5000;

/// Columns in which nothing is known are left out.
inline section explained_section(std::string title, std::string explanation, section_table data) {
    section part{std::move(title)};
    drop_unknown_columns(data);
    add_paragraph(part, data.rows.empty() ? "" : std::move(explanation));
    add_table(part, std::move(data));
    return part;
}

inline section ranks_section(run_profile const& profile) {
    std::vector<divided_row> rows;
    bool says_anything = profile.parts.has_value();
    for (auto const& rank : profile.ranks) {
        says_anything = says_anything || rank.collective_wait_ns;
        rows.push_back({{id_cell(rank.rank), duration_cell(rank.span_ns)},
                        rank.parts,
                        rank.span_ns.value_or(0),
                        {duration_cell(rank.collective_wait_ns)}});
    }
    if (rows.size() < 2 || !says_anything) {
        return {};
    }
    return explained_section("Ranks",
                             profile.parts ? "From each device's first event to its last." : "",
                             divided_table({{"rank"}, {"span"}}, {{"collective wait"}}, rows));
}

inline section steps_section(run_profile const& profile, step_groups const& groups) {
    if (profile.steps.size() < 2) {
        return {};
    }
    bool const has_captures = profile.steps.back().capture > 0;
    std::vector<divided_row> rows;
    for (auto const& step :
         std::span{profile.steps}.first(std::min(profile.steps.size(), most_rows_on_a_page))) {
        rows.push_back(
            {{id_cell(has_captures ? std::optional{step.capture} : std::nullopt),
              id_cell(step.step), duration_cell(step.time_ns), duration_cell(step.host_ns)},
             step.parts,
             step.time_ns,
             {{name_of_choice(step.phase)}, {step.cut_short ? "cut short" : unknown_figure}}});
    }
    auto data = divided_table({{"capture"}, {"step"}, {"time"}, {"host range"}},
                              {words_column("phase"), words_column("note")}, rows);
    data.rows_left_out = profile.steps.size() - rows.size();
    auto part = explained_section(
        "Steps",
        fmt::format("The longest {} of each step{}.",
                    profile.steps_are_host_ranges ? "host range" : "time",
                    profile.parts ? ", by what the mean device did meanwhile" : ""),
        std::move(data));
    part.blocks.emplace(part.blocks.begin() + 1, step_columns(profile, groups));
    return part;
}

inline section idle_section(run_profile const& profile) {
    nanoseconds total = 0;
    for (auto const& row : profile.idle) {
        total = saturating_add(total, row.idle_ns);
    }
    auto const cells_of = [&](idle_total const& row) {
        return cells{
            percent_cell(ratio(row.idle_ns, total)),
            duration_cell(row.idle_ns / std::max<std::int64_t>(profile.device_captures, 1)),
            {with_spaces(name_of_choice(row.type))},
            {with_spaces(name_of_choice(row.cause))},
            {row.name}};
    };
    return explained_section("Idle ledger",
                             "Every idle nanosecond, charged once to what held the device up.",
                             table_of({{"share"},
                                       {"per device"},
                                       words_column("class"),
                                       words_column("cause"),
                                       name_column("where")},
                                      profile.idle, cells_of, total > 0 ? all_rows : 0));
}

inline section recorded_categories_section(run_profile const& profile) {
    auto const total = total_time_of(profile.categories);
    std::vector<shared_time> rows;
    for (auto const& row : profile.categories) {
        if (row.total_ns > 0) {
            rows.push_back(
                {row.name, ratio(row.total_ns, total).value_or(0), row.total_ns, row.calls});
        }
    }
    return explained_section("Categories",
                             "Device time by the sort of work, summed over all devices.",
                             rows.size() > 1 ? shares_table("category", rows) : section_table{});
}

inline section_table work_totals_table(std::vector<work_total> const& rows) {
    auto const cells_of = [total = total_time_of(rows)](work_total const& row) {
        return cells{percent_cell(ratio(row.total_ns, total)),
                     duration_cell(row.total_ns),
                     count_cell(row.calls),
                     duration_cell(ratio(row.total_ns, row.calls)),
                     {name_of_choice(row.type)},
                     {.text = row.short_name.value_or(row.name), .whole = row.name}};
    };
    return table_of(
        {{"share"}, {"total"}, {"calls"}, {"mean"}, words_column("type"), name_column("name")},
        rows, cells_of);
}

inline section_table collectives_table(std::vector<collective_statistics> const& rows) {
    auto const cells_of = [](collective_statistics const& row) {
        return cells{duration_cell(row.total_ns), duration_cell(row.exposed_ns),
                     duration_cell(row.wait_ns),  count_cell(row.calls),
                     bytes_cell(row.bytes),       rate_cell(row.bus_gbps),
                     id_cell(row.group_size),     {row.kind}};
    };
    return table_of({{"total"},
                     {"exposed"},
                     {"waiting"},
                     {"calls"},
                     {"size"},
                     {"bus GB/s"},
                     {"ranks"},
                     name_column("kind")},
                    rows, cells_of);
}

/// A curve for each series, and a table of the metrics that have one value.
inline section metrics_section(std::vector<recorded_metric> const& metrics) {
    boost::json::array curves;
    std::vector<recorded_metric> single;
    for (auto const& metric : metrics) {
        if (metric.curve.size() > 1) {
            curves.push_back(boost::json::object{{"name", string_value(metric.name)},
                                                 {"last", last_value_cell(metric).text},
                                                 {"points", to_value(metric.curve)}});
        } else {
            single.push_back(metric);
        }
    }
    auto part = explained_section("Metrics", "", last_metrics_table(single, most_rows_on_a_page));
    if (!curves.empty()) {
        part.blocks.emplace(part.blocks.begin(), chart{"curves", {{"rows", std::move(curves)}}});
    }
    return part;
}

inline section_table hardware_table(std::vector<device_model> const& models) {
    auto const cells_of = [](device_model const& row) {
        auto const& capability = row.device.compute_capability;
        return cells{count_cell(row.count),
                     bytes_cell(row.device.memory_bytes),
                     id_cell(row.device.multiprocessors),
                     {capability ? fmt::format("{}", fmt::join(*capability, ".")) : unknown_figure},
                     {row.device.name.value_or("not named")}};
    };
    return table_of({{"traced"},
                     {"memory"},
                     {"multiprocessors"},
                     words_column("capability"),
                     name_column("model")},
                    models, cells_of);
}

/// A row for each leaf of a tree. A list of scalars is one leaf.
inline void add_leaves(section_table& data, std::string const& path, boost::json::value const& tree,
                       bool keeps_empty) {
    auto const below = [&](std::string_view key) {
        return (path.empty() ? "" : path + '.').append(key);
    };
    auto const* const members = tree.if_object();
    auto const* const items = tree.if_array();
    bool const is_empty = tree.is_null() || (members != nullptr && members->empty()) ||
                          (items != nullptr && items->empty());
    if (members != nullptr && !is_empty) {
        for (auto const& member : *members) {
            add_leaves(data, below(member.key()), member.value(), keeps_empty);
        }
    } else if (items != nullptr &&
               std::ranges::any_of(*items, &boost::json::value::is_structured)) {
        for (std::size_t i = 0; i < items->size(); ++i) {
            add_leaves(data, below(std::to_string(i)), (*items)[i], keeps_empty);
        }
    } else if (!path.empty() && (keeps_empty || !is_empty)) {
        data.rows.push_back({{path}, {tree.is_null() ? "null" : cell_text(tree)}});
    }
}

inline section settings_section(char const* title, boost::json::value const& tree,
                                bool keeps_empty = false) {
    section_table data{{name_column("name"), name_column("value")}};
    add_leaves(data, "", tree, keeps_empty);
    return section_of(title, std::move(data));
}

inline void add_setup_sections(presentation& shown, run_record const& run) {
    auto described =
        run.description ? to_value(*run.description).as_object() : boost::json::object{};
    described["schema"] = nullptr;
    described["world_size"] = to_value(run.world_size);
    described["rank_table"] = to_value(run.rank_table);
    if (run.profile) {
        shown.sections.push_back(
            explained_section("Hardware", "", hardware_table(run.profile->hardware)));
    }
    shown.sections.push_back(settings_section("Run", described));
    shown.sections.push_back(settings_section("Parallel layout", to_value(run.layout)));
    shown.sections.push_back(settings_section("Config", run.config.value_or(nullptr), true));
    shown.sections.push_back(settings_section("Logged settings", to_value(run.dimensions)));
}

} // namespace runlens::detail
