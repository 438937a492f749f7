#pragma once

// The sections of a page that draw a timeline, or a roofline from its data.

#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/job_wording.hpp>
#include <runlens/run/record/run_record.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// `sketches` are pairs of a title and a profile, whose outlines are drawn on one scale.
inline chart
outlines_chart(std::vector<std::pair<std::string, run_profile const*>> const& sketches) {
    boost::json::array rows;
    for (auto const& [title, profile] : sketches) {
        rows.push_back(
            boost::json::object{{"title", title}, {"sketch", to_value(profile->timeline)}});
    }
    return {"outlines", {{"rows", std::move(rows)}}};
}

/// For a record alone, which holds one step.
inline section outline_section(run_profile const& profile) {
    auto const& sketch = profile.timeline;
    if (sketch.lanes.empty()) {
        return {};
    }
    auto const note = sentences(
        {fmt::format("A record holds only an outline of {}.",
                     sketch.step ? fmt::format("its typical step, {}", *sketch.step) : "one trace"),
         sketch.lanes_left_out > 0
             ? fmt::format("The {} least busy lanes are left out.", sketch.lanes_left_out)
             : "",
         "For every event, make the page from the run's trace files."});
    return {"Timeline",
            {paragraph{note},
             outlines_chart({{fmt::format("Rank {}", profile.timeline_rank), &profile}})}};
}

inline section typical_steps_section(run_record const& before, run_record const& after) {
    std::vector<std::pair<std::string, run_profile const*>> sketches;
    for (auto const& [name, run] : {std::pair{"Before", &before}, {"After", &after}}) {
        if (!run->profile || run->profile->timeline.lanes.empty()) {
            return {};
        }
        auto const& sketch = run->profile->timeline;
        sketches.emplace_back(
            fmt::format("{}: rank {}, {}, {}", name, run->profile->timeline_rank,
                        sketch.step ? fmt::format("step {}", *sketch.step) : "the whole trace",
                        format_duration(sketch.span_ns)),
            &*run->profile);
    }
    return {"Typical steps",
            {paragraph{"Each run's step of median time, on one scale. Events too short to draw are "
                       "joined."},
             outlines_chart(sketches)}};
}

/// Says what the timeline of the capture leaves out or joins.
inline section capture_section(boost::json::value const& timeline, std::int64_t traced_ranks) {
    auto const& pictures = timeline.at("pictures").as_array();
    auto const most = [&](char const* key) {
        std::int64_t greatest = 0;
        for (auto const& picture : pictures) {
            auto const& own = picture.at(key);
            greatest = std::max(greatest, own.is_bool() ? std::int64_t{own.get_bool()}
                                                        : own.to_number<std::int64_t>());
        }
        return greatest;
    };
    std::vector<std::string> notes;
    auto const note_if = [&](bool holds, std::string text) {
        notes.push_back(holds ? std::move(text) : "");
    };
    note_if(
        std::ssize(pictures) < traced_ranks,
        fmt::format("It shows {} of the {} ranks.", pictures.size(), format_count(traced_ranks)));
    note_if(pictures.size() > 1,
            timeline.at("is_aligned").as_bool()
                ? "The ranks are on one clock, which their collectives set."
                : "No collectives set the ranks' clocks, so they may be out of line.");
    note_if(most("grain_ns") > 0,
            fmt::format("Events shorter than {} are joined to keep the page small, except around "
                        "the middle of the typical step and of each linked moment.",
                        format_duration(most("grain_ns"))));
    note_if(most("threads_left_out") > 0,
            fmt::format("Up to {} quiet threads are left out.", most("threads_left_out")));
    note_if(most("streams_left_out") > 0,
            fmt::format("Up to {} quiet streams are left out.", most("streams_left_out")));
    note_if(most("has_deeper_levels") > 0, "Host ranges below the sixteenth level are left out.");
    note_if(most("has_library_frames") > 0, "The Python frames of libraries are left out.");
    note_if(std::ranges::none_of(pictures.at(0).at("lanes").as_array(),
                                 [](auto const& lane) { return lane.at("kind") == "path"; }),
            "The job could not be replayed here, so there is no critical path.");
    section part{"Timeline"};
    add_paragraph(part, sentences(notes));
    part.blocks.emplace_back(chart{"capture"});
    return part;
}

inline bool is_positive(boost::json::value const* figure) {
    return figure != nullptr && figure->is_number() && figure->to_number<double>() > 0;
}

/// Of a typical rank. Empty with fewer than two operators whose operations and bytes are known.
inline section roofline_section(boost::json::value const& timeline) {
    auto const& pictures = timeline.at("pictures").as_array();
    auto const* const typical = std::ranges::find_if(
        pictures, [](auto const& picture) { return picture.at("role") != "straggler"; });
    auto const& picture = typical == pictures.end() ? pictures.at(0) : *typical;
    auto const& peaks = picture.at("peaks").as_object();
    boost::json::array rows;
    boost::json::object roofs;
    for (auto const& row : picture.at("efficiency").as_array()) {
        if (is_positive(&row.at("tflops")) && is_positive(&row.at("gbps"))) {
            rows.push_back(row);
            auto const* const format = row.at("dtype").if_string();
            if (format != nullptr && is_positive(peaks.if_contains(*format)) &&
                is_positive(&peaks.at("bandwidth"))) {
                roofs[*format] = peaks.at(*format);
            }
        }
    }
    if (rows.size() < 2) {
        return {};
    }
    auto const note = sentences(
        {"Each dot is an operator with one set of shapes, and its area follows its time.",
         roofs.empty()
             ? "The device's peaks are not known; give them with --device-model or --peak."
             : fmt::format("The lines are the most that the device can do ({}), so look "
                           "at large dots far below them.",
                           std::string_view{peaks.at("source").as_string()})});
    return {"Roofline",
            {paragraph{note},
             chart{"roofline",
                   {{"rows", rows}, {"peaks", roofs}, {"bandwidth", peaks.at("bandwidth")}}}}};
}

} // namespace runlens::detail
