#pragma once

// One rank's lanes as the page's data, within a number of bytes. timeline_model.js.inc reads it.

#include <runlens/format/escape.hpp>
#include <runlens/format/json.hpp>
#include <runlens/report/timeline/detail/slice_labels.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time_interval.hpp>

#include <boost/json/value.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace runlens::detail {

/// `path` is the whole job's, and is empty if the job was not replayed.
inline rank_lanes lanes_for_page(interpreted_trace const& facts, std::int64_t rank,
                                 std::vector<trace_mark> const& path) {
    auto result = lanes_of(facts);
    event_lane on_path{lane_kind::path, "critical path"};
    for (std::size_t i = 0; i < path.size(); ++i) {
        if (path[i].rank == rank) {
            on_path.slices.push_back({path[i].span, i});
        }
    }
    if (!path.empty()) {
        result.lanes.insert(std::ranges::find(result.lanes, lane_kind::stream, &event_lane::kind),
                            std::move(on_path));
    }
    add_idle_lanes(result, facts);
    return result;
}

class rank_painter {
public:
    /// `shift` takes the rank's times to the page's. The context must outlive the painter.
    rank_painter(trace_context const& context, std::int64_t rank,
                 std::vector<trace_mark> const& path, nanoseconds shift)
        : facts_{&context.interpreted()}, shift_{shift}, lanes_{lanes_for_page(*facts_, rank,
                                                                               path)},
          efficiency_{measure_efficiency(context, facts_->tree())}, labeller_{
                                                                        *facts_, lanes_, path,
                                                                        efficiency_.operators} {}

    /// `windows` are on the page's clock, and are kept in full detail as far as they fit.
    boost::json::object paint(std::size_t most_bytes, nanoseconds whole,
                              std::vector<interval> windows) {
        constexpr std::size_t usual_bytes_a_slice = 20;
        constexpr std::size_t least_allowance = 500;
        for (auto& window : windows) {
            window = shifted(window, -shift_);
        }
        auto const count_slices = [&](timeline_detail const& detail) {
            std::size_t count = 0;
            for (auto const& lane : lanes_.lanes) {
                for_each_joined(lane.slices, detail, [&](lane_slice const&) { ++count; });
            }
            return count;
        };
        for (auto allowance = most_bytes / usual_bytes_a_slice;;) {
            auto const detail = detail_within(allowance, whole, windows, count_slices);
            boost::json::value picture = picture_at(detail);
            auto const bytes = to_json(picture, {.indent = 0}).size();
            if (allowance < least_allowance || bytes <= most_bytes) {
                return std::move(picture.get_object());
            }
            allowance = std::min(allowance, count_slices(detail)) * most_bytes / bytes / 10 * 9;
        }
    }

private:
    static constexpr std::size_t longest_name = 300;

    /// Gives each distinct item its place in a list, in the order of first use.
    template <class Key, class Hash = std::hash<Key>>
    struct listing {
        boost::unordered_flat_map<Key, std::size_t, Hash> places;
        boost::json::array items;

        template <class MakeItem>
        std::size_t place_of(Key const& key, MakeItem make_item) {
            auto const [entry, is_new] = places.try_emplace(key, items.size());
            if (is_new) {
                items.push_back(make_item());
            }
            return entry->second;
        }
    };

    std::size_t text_place(std::string_view text) {
        return texts_.place_of(text, [&] { return string_value(fit(text, longest_name)); });
    }

    std::size_t efficiency_place(std::size_t index) {
        return rates_.place_of(index, [&] {
            auto row = efficiency_.operators[index];
            row.name = fit(row.name, longest_name);
            row.shapes = fit(row.shapes.value_or(""), longest_name);
            return to_value(row);
        });
    }

    std::size_t label_place(slice_label const& label) {
        return labels_.place_of(label.identity(), [&] {
            boost::json::array fields;
            fields.reserve(label.identity().size());
            for (auto const text : {label.style, label.name, label.full_name, label.category,
                                    label.launch, label.operator_name, label.shapes}) {
                fields.emplace_back(text_place(text));
            }
            auto const index = static_cast<std::size_t>(label.efficiency);
            if (label.efficiency >= 0 && efficiency_.operators[index].gbps) {
                fields.emplace_back(efficiency_place(index));
            }
            return fields;
        });
    }

    /// A slice is `[start less the last start, duration, label]`. A run adds its events and their
    /// time. A lone device event adds 1, how long before it its launch began, and that call's time.
    /// The list is JSON within a string, since a tree of so many numbers is slow to build and copy.
    std::string slices_of(event_lane const& lane, timeline_detail const& detail) {
        std::string slices = "[";
        auto const add = [&](char before, auto number) {
            fmt::format_int const digits{number};
            (slices += before).append(digits.data(), digits.size());
        };
        auto last_start = -shift_;
        for_each_joined(lane.slices, detail, [&](lane_slice const& slice) {
            slices += slices.size() > 1 ? "," : "";
            add('[',
                saturating_add(slice.span.start, -std::exchange(last_start, slice.span.start)));
            add(',', length(slice.span));
            add(',', label_place(labeller_.label_of(lane.kind, slice.subject)));
            auto const launch =
                lane.kind == lane_kind::stream ? facts_->events[slice.subject].launch : no_event;
            if (slice.events > 1) {
                add(',', slice.events);
                add(',', slice.busy);
            } else if (launch != no_event) {
                auto const call = interval_at(facts_->source, launch);
                add(',', 1);
                add(',', slice.span.start - call.start);
                add(',', length(call));
            }
            slices += ']';
        });
        return slices + ']';
    }

    boost::json::object picture_at(timeline_detail const& detail) {
        constexpr std::size_t most_on_roofline = 100;
        texts_ = {};
        labels_ = {};
        rates_ = {};
        for (std::size_t i = 0; i < std::min(efficiency_.operators.size(), most_on_roofline); ++i) {
            if (efficiency_.operators[i].tflops > 0) {
                efficiency_place(i);
            }
        }
        boost::json::array lanes;
        for (auto const& lane : lanes_.lanes) {
            lanes.push_back(boost::json::object{{"kind", to_value(lane.kind)},
                                                {"name", fit(lane.name, longest_name)},
                                                {"depth", lane.depth},
                                                {"slices", slices_of(lane, detail)}});
        }
        boost::json::object picture{{"peaks", to_value(efficiency_.utilization.peaks)},
                                    {"grain_ns", detail.grain},
                                    {"threads_left_out", lanes_.threads_left_out},
                                    {"streams_left_out", lanes_.streams_left_out},
                                    {"has_deeper_levels", lanes_.has_deeper_levels},
                                    {"has_library_frames", lanes_.has_library_frames}};
        picture["lanes"] = std::move(lanes);
        picture["labels"] = std::move(labels_.items);
        picture["texts"] = std::move(texts_.items);
        picture["efficiency"] = std::move(rates_.items);
        return picture;
    }

    interpreted_trace const* facts_;
    nanoseconds shift_;
    rank_lanes lanes_;
    efficiency_report efficiency_;
    slice_labeller labeller_;
    listing<std::string_view> texts_;
    listing<label_identity, label_hash> labels_;
    listing<std::size_t> rates_;
};

} // namespace runlens::detail
