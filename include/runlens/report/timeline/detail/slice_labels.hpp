#pragma once

// What the page says about a slice. Many slices share each label.

#include <runlens/analysis/detail/event_cells.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/timeline_lanes.hpp>
#include <runlens/analysis/efficiency.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/job/export/trace_mark.hpp>

#include <boost/unordered/unordered_flat_set.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

using label_identity = std::array<std::uintptr_t, 8>;

/// The table mixes the result, so the parts need only be summed.
struct label_hash {
    std::size_t operator()(label_identity const& parts) const {
        return std::accumulate(
            parts.begin(), parts.end(), std::size_t{0},
            [](std::size_t sum, std::uintptr_t part) { return sum * 31 + part; });
    }
};

struct slice_label {
    std::string_view style{}; ///< An event's kind or type, a gap's cause, or `path`.
    std::string_view name{};
    std::string_view full_name{};
    std::string_view category{};
    std::string_view launch{};
    std::string_view operator_name{};
    std::string_view shapes{};
    int efficiency = -1; ///< The place in the rank's table, if there is one.

    /// A trace holds each text once, so where it lies tells it apart. Two copies of one text only
    /// cost a label more.
    [[nodiscard]] label_identity identity() const {
        auto const place = [](std::string_view text) {
            return reinterpret_cast<std::uintptr_t>(text.data()) + (text.size() << 48U);
        };
        return {place(style),     place(name),
                place(full_name), place(category),
                place(launch),    place(operator_name),
                place(shapes),    static_cast<std::uintptr_t>(efficiency)};
    }
};

/// The arguments must outlive the labeller and its labels.
class slice_labeller {
public:
    slice_labeller(interpreted_trace const& facts, rank_lanes const& lanes,
                   std::vector<trace_mark> const& path,
                   std::vector<operator_efficiency> const& efficiency)
        : facts_{&facts}, lanes_{&lanes}, path_{&path} {
        for (std::size_t i = 0; i < efficiency.size(); ++i) {
            auto const& row = efficiency[i];
            efficiency_.try_emplace({row.name, row.shapes ? std::string_view{*row.shapes} : ""},
                                    static_cast<int>(i));
        }
    }

    slice_label label_of(lane_kind kind, std::size_t subject) {
        switch (kind) {
        case lane_kind::host:
            return host_label(static_cast<event_row>(subject));
        case lane_kind::stream:
            return device_label(facts_->events[subject]);
        case lane_kind::idle:
            return {enum_name(lanes_->gaps[subject].cause).value_or(""),
                    facts_->common_name(lanes_->gaps[subject].row)};
        case lane_kind::path:
            break;
        }
        return {"path", *path_names_.insert((*path_)[subject].name).first};
    }

private:
    [[nodiscard]] std::string_view shapes_at(event_row row) const {
        return shapes_text_at(facts_->source, row).value_or("");
    }

    [[nodiscard]] slice_label host_label(event_row row) const {
        auto const kind = facts_->source.events.kind[row];
        return {.style = facts_->host().roles(row).is_step ? "step" : enum_name(kind).value_or(""),
                .name = name_at(facts_->source, row),
                .shapes = shapes_at(row)};
    }

    slice_label device_label(device_event const& work) {
        auto const& source = facts_->source;
        return {.style = enum_name(facts_->type_of(work.row)).value_or(""),
                .name = facts_->short_name_at(work.row),
                .full_name = name_at(source, work.row),
                .category = enum_name(facts_->category_of(work)).value_or(""),
                .launch = name_view_if_any(source, work.launch).value_or(""),
                .operator_name =
                    name_view_if_any(source, facts_->tree().operators[work.row]).value_or(""),
                .shapes = shapes_at(facts_->tree().operators[work.row]),
                .efficiency = efficiency_of(work)};
    }

    /// The row of the nearest operator around the launch that has one; else that of the kernel.
    [[nodiscard]] int efficiency_of(device_event const& work) const {
        constexpr int most_levels = 8;
        if (facts_->type_of(work.row) == kernel_type::communication) {
            return -1;
        }
        auto row = facts_->tree().operators[work.row];
        for (int level = 0; level < most_levels && row != no_event; ++level) {
            if (auto const found = efficiency_.find({name_at(facts_->source, row), shapes_at(row)});
                found != efficiency_.end()) {
                return found->second;
            }
            row = facts_->tree().parent[row] == no_event
                      ? no_event
                      : facts_->tree().operators[facts_->tree().parent[row]];
        }
        auto const own = efficiency_.find({facts_->short_name_at(work.row), ""});
        return own == efficiency_.end() ? -1 : own->second;
    }

    interpreted_trace const* facts_;
    rank_lanes const* lanes_;
    std::vector<trace_mark> const* path_;
    std::map<std::pair<std::string_view, std::string_view>, int> efficiency_;
    /// The first copy of each, so that the marks of one name share a label.
    boost::unordered_flat_set<std::string_view, std::hash<std::string_view>> path_names_;
};

} // namespace runlens::detail
