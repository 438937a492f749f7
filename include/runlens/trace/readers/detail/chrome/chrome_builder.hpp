#pragma once

// Fills the event store from the records of a Chrome trace.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/discover/detail/own_marks.hpp>
#include <runlens/trace/detail/append_stores.hpp>
#include <runlens/trace/detail/trace_draft.hpp>
#include <runlens/trace/detail/whole_number.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/detail/chrome/argument_keys.hpp>
#include <runlens/trace/readers/detail/chrome/ascend.hpp>
#include <runlens/trace/readers/detail/chrome/kineto.hpp>
#include <runlens/trace/readers/detail/chrome/range_pairs.hpp>
#include <runlens/trace/readers/detail/chrome/trace_metadata.hpp>
#include <runlens/trace/readers/detail/chrome/trace_names.hpp>
#include <runlens/trace/readers/detail/chrome/xla_json.hpp>
#include <runlens/trace/readers/detail/json/json_scanner.hpp>
#include <runlens/trace/readers/detail/spellings/interpret_events.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

class chrome_builder {
public:
    explicit chrome_builder(trace_draft& draft)
        : draft_{&draft}, trace_{&draft.store}, options_{&draft.options}, log_{&draft.log},
          names_{draft}, keys_{draft.store.symbols, draft.options} {}

    void add_metadata(std::string const& key, json_token const& value) {
        store_metadata(*trace_, key, value, options_->limits, *log_);
    }

    /// Flattened, with the rare paths marked noinline, because in a large translation unit g++ runs
    /// out of its inlining budget before it gets here, and reading takes twice as long.
    [[gnu::flatten]] void add_event(raw_event const& event) {
        if (event.shape == 0 || event.shape >= shapes_.size() || !shapes_[event.shape].is_known) {
            study_shape(event);
        }
        auto& shape = shapes_[event.shape];
        if (shape.is_stored) {
            add_timed(event, shape);
        } else if (shape.phase == 'M') {
            add_track_name(event);
        } else if (shape.phase == no_phase) {
            log_->note(trace_fault::bad_event);
        }
    }

    /// Takes over what `parts` read from the following stretches of the file, as if this builder
    /// had read them itself.
    void append(std::vector<chrome_builder*> const& parts, std::size_t threads) {
        std::vector<appended_store> stores;
        auto first_row = event_count(*trace_);
        auto first_work = trace_->device_events.size();
        for (auto* const part : parts) {
            auto symbols = append_symbols_and_notes(*draft_, *part->draft_);
            auto tracks = names_.append(part->names_, symbols);
            for (auto const& edge : part->edges_) {
                edges_.push_back({tracks[edge.track], edge.time,
                                  edge.row == no_event ? no_event : first_row + edge.row});
            }
            for (auto const& [pid, places] : part->unnumbered_) {
                for (auto const place : places) {
                    unnumbered_[symbols[pid]].push_back(first_work + place);
                }
            }
            first_work += part->trace_->device_events.size();
            part->renumber(symbols);
            append_metadata(*trace_, *part->trace_);
            stores.push_back({part->trace_, first_row, std::move(symbols), std::move(tracks)});
            first_row += event_count(*part->trace_);
        }
        append_stores(*trace_, stores, threads);
    }

    /// Settles what depends on events that may come later in the file.
    void finish() {
        log_->move_to(std::nullopt);
        names_.name_tracks();
        pair_ranges(std::move(edges_), trace_->events, *log_);
        number_unnamed_devices();
        if (is_ascend(*trace_)) {
            classify_ascend_events(*trace_);
        } else if (has_xla_planes(*trace_)) {
            classify_xla_events(*trace_, *options_);
        } else if (!trace_->metadata.contains(export_mark)) { // An export starts at 0.
            discard_zero_timestamps(*trace_, *log_);
        }
        interpret_events(*trace_);
    }

private:
    /// Arguments that have a column of their own.
    struct placement {
        std::optional<std::int64_t> correlation;
        std::optional<std::int64_t> device;
        std::optional<std::int64_t> stream;
    };

    static constexpr char no_phase = '\0';

    /// What all events of one shape have in common, worked out once.
    struct shape_facts {
        bool is_known = false;
        bool is_stored = false;
        char phase = no_phase;
        event_kind kind = event_kind::other;
        bool kind_is_by_name = false;
        symbol category = 0;
        std::optional<std::uint32_t> lane{}; ///< Set by the first event that is kept.
        /// The arguments that matter, by their place. The key is null for a counter.
        std::vector<std::pair<std::size_t, argument_key const*>> arguments{};
    };

    [[gnu::noinline]] void study_shape(raw_event const& event) {
        shapes_.resize(std::max(shapes_.size(), event.shape + std::size_t{1}));
        auto& shape = shapes_[event.shape];
        auto const phase = is_string(event.ph) ? names_.text(event.ph) : std::string_view{};
        shape.is_known = true;
        shape.phase = phase.size() == 1 ? phase.front() : no_phase;
        shape.is_stored = phase.size() == 1 && contains("XsfiIBE", phase);
        shape.lane.reset();
        shape.arguments.clear();
        if (!shape.is_stored) {
            return;
        }
        shape.category = names_.intern(event.cat);
        shape.kind = to_lower(shape.phase) == 'i' ? event_kind::instant : kind_of(shape.category);
        shape.kind_is_by_name = shape.kind == event_kind::kernel &&
                                to_lower(trace_->symbols[shape.category]) == mtia_device_category;
        for (std::size_t i = 0; i < event.args.size(); ++i) {
            auto const* const key = keys_.find(names_.text(event.args[i].key));
            // Users choose the counters, so every argument of a counter range is kept.
            if (key != nullptr || shape.kind == event_kind::counter_range) {
                shape.arguments.emplace_back(i, key);
            }
        }
    }

    void add_timed(raw_event const& event, shape_facts& shape) {
        char const phase = shape.phase;
        auto const start = parse_microseconds(event.ts.text);
        auto const duration = phase == 'X' ? parse_microseconds(event.dur.text) : 0;
        if (!start || !duration || *start + *duration > greatest_time) {
            log_->note(trace_fault::bad_event);
            return;
        }
        if (*duration < 0) {
            log_->note(trace_fault::negative_duration);
            return;
        }
        count_record(*draft_);

        bool const is_flow = phase == 's' || phase == 'f';
        if (is_flow && !options_->keep_links && !may_tie_launch(trace_->symbols[shape.category])) {
            return;
        }
        if (!shape.lane) {
            shape.lane = names_.track_of(event.pid, event.tid);
        }
        auto const lane = *shape.lane;
        if (is_flow) {
            add_flow_point(event.id, phase == 's', {0, *start, lane, shape.category});
            return;
        }
        if (phase == 'B' || phase == 'E') {
            edges_.push_back({lane, *start, phase == 'B' ? event_count(*trace_) : no_event});
        }
        if (phase != 'E') {
            add_row(event, shape, {*start, *start + *duration}, lane);
        }
    }

    /// An id that is no integer becomes its symbol, made negative to keep it apart.
    static std::int64_t number_for(symbol id) { return -1 - std::int64_t{id}; }

    void add_flow_point(json_token const& id, bool is_start, flow_point point) {
        auto& points = is_start ? trace_->flow_starts : trace_->flow_ends;
        auto const number = parse_whole_number(id.text);
        if (!number) {
            (is_start ? named_starts_ : named_ends_).push_back(points.size());
        }
        point.id = number ? *number : number_for(names_.intern(id));
        points.push_back(point);
    }

    /// For a builder that is about to be appended to another, in which its symbols have these ids.
    void renumber(std::vector<symbol> const& symbols) {
        auto const renew = [&](std::int64_t& number) {
            number = number_for(symbols[static_cast<symbol>(-1 - number)]);
        };
        std::ranges::for_each(named_streams_,
                              [&](auto at) { renew(trace_->device_events[at].stream); });
        std::ranges::for_each(named_starts_, [&](auto at) { renew(trace_->flow_starts[at].id); });
        std::ranges::for_each(named_ends_, [&](auto at) { renew(trace_->flow_ends[at].id); });
    }

    event_kind kind_of(symbol category) {
        if (category >= category_kinds_.size()) {
            category_kinds_.resize(category + std::size_t{1});
        }
        auto& kind = category_kinds_[category];
        if (!kind) {
            kind = kind_of_category(trace_->symbols[category]);
        }
        return *kind;
    }

    void add_row(raw_event const& event, shape_facts const& shape, interval span,
                 std::uint32_t lane) {
        auto const kind =
            shape.kind_is_by_name ? kind_of_mtia_event(names_.text(event.name)) : shape.kind;
        // A `B` keeps its row even so, because its `E` must still find it.
        if (kind == event_kind::python_frame && shape.phase == 'X' &&
            !options_->keep_python_frames) {
            return;
        }
        auto const row = event_count(*trace_);
        auto const place = add_arguments(event, shape, kind);
        append_row(*trace_, {span, names_.intern(event.name), shape.category, lane, kind,
                             place.correlation});
        if (is_device_work(kind)) {
            add_device_event(row, place, trace_->tracks[lane]);
        }
    }

    placement add_arguments(raw_event const& event, shape_facts const& shape, event_kind kind) {
        placement place;
        for (auto const& [index, key] : shape.arguments) {
            auto const& value = event.args[index].value;
            if (key == nullptr) {
                store_argument(names_.intern(event.args[index].key), value);
            } else if (key->role == argument_role::correlation) {
                place.correlation = parse_whole_number(value.text);
            } else if (key->role == argument_role::stored || kind == event_kind::device_sync) {
                store_argument(key->id, value);
            } else if (key->role == argument_role::device) {
                place.device = parse_whole_number(value.text);
            } else {
                place.stream = parse_whole_number(value.text);
            }
        }
        return place;
    }

    /// The argument belongs to the row that is appended next.
    void store_argument(symbol key, json_token const& value) {
        if (is_missing(value) || value.text.empty()) {
            return;
        }
        auto const number =
            value.kind == token_kind::number ? parse_whole_number(value.text) : std::nullopt;
        append_argument(*trace_, event_count(*trace_), key, !number,
                        number ? *number : names_.intern(value));
    }

    [[gnu::noinline]] void add_device_event(event_row row, placement place, track const& lane) {
        auto const number_in = [&](symbol id) {
            auto const whole = parse_whole_number(trace_->symbols[id]);
            return whole ? whole : trailing_integer(trace_->symbols[id]);
        };
        if (!place.device) {
            place.device = number_in(lane.pid);
        }
        if (!place.stream) {
            place.stream = number_in(lane.tid);
        }
        if (!place.stream) {
            named_streams_.push_back(trace_->device_events.size());
        }
        if (!place.device) {
            unnumbered_[lane.pid].push_back(trace_->device_events.size());
        }
        trace_->device_events.push_back({.row = row,
                                         .device = place.device.value_or(-1),
                                         .stream = place.stream.value_or(number_for(lane.tid))});
    }

    void number_unnamed_devices() {
        if (unnumbered_.empty()) {
            return;
        }
        std::set<std::int64_t> taken;
        for (auto const& work : trace_->device_events) {
            taken.insert(work.device);
        }
        std::int64_t device = -1;
        for (auto const& [pid, indices] : unnumbered_) {
            do {
                ++device;
            } while (taken.contains(device));
            for (auto const index : indices) {
                trace_->device_events[index].device = device;
            }
            log_->note(trace_fault::device_assumed);
        }
    }

    [[gnu::noinline]] void add_track_name(raw_event const& event) {
        std::string const what{names_.text(event.name)};
        for (auto const& [key, value] : event.args) {
            if (names_.text(value).empty()) {
                continue;
            }
            if (what == "process_name" && key.text == "name") {
                names_.process(event.pid).process_name = names_.intern(value);
            } else if (what == "process_labels" && key.text == "labels") {
                names_.process(event.pid).process_label = names_.intern(value);
            } else if (what == "thread_name" && key.text == "name") {
                auto const lane = names_.track_of(event.pid, event.tid);
                trace_->tracks[lane].thread_name = names_.intern(value);
            }
        }
    }

    trace_draft* draft_;
    trace* trace_;
    read_options const* options_;
    trace_log* log_;
    trace_names names_;
    argument_keys keys_;
    std::vector<std::optional<event_kind>> category_kinds_; // By symbol.
    std::vector<shape_facts> shapes_; // By number; 0 is studied anew for each event.
    std::vector<range_edge> edges_;
    std::map<symbol, std::vector<std::size_t>> unnumbered_; // Device events, by pid.
    // The places of the device events, flow starts and flow ends whose number is from a symbol.
    std::vector<std::size_t> named_streams_;
    std::vector<std::size_t> named_starts_;
    std::vector<std::size_t> named_ends_;
};

} // namespace runlens::detail
