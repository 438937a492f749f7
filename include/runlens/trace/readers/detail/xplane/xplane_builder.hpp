#pragma once

// Fills a `trace_builder` from an XSpace.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/readers/detail/spellings/interpret_events.hpp>
#include <runlens/trace/readers/detail/xplane/xplane_meaning.hpp>
#include <runlens/trace/readers/detail/xplane/xplane_schema.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace_builder.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

class xplane_builder {
public:
    explicit xplane_builder(trace_builder& builder)
        : builder_{&builder}, trace_{&builder.draft().store}, log_{&builder.draft().log} {}

    /// A file that ends inside a later plane gives those before it. Other damage cannot be passed
    /// over, as the format has no framing to find again.
    void read(std::string_view bytes) {
        trace_->metadata["deviceProperties"].emplace_array();
        try {
            auto space = message_in(bytes);
            while (auto const plane = next_plane(space, bytes)) {
                add_plane(xplane{*plane});
            }
        } catch (protozero::exception const& failure) {
            throw error{error_code::wrong_format,
                        std::string{"the XPlane profile is damaged ("} + failure.what() +
                            "); was it cut, or copied as text?",
                        log_->here()};
        }
        log_->move_to(std::nullopt);
        interpret_events(*trace_);
    }

private:
    std::optional<std::string_view> next_plane(protobuf_reader& space, std::string_view whole) {
        constexpr std::uint32_t planes_field = 1;
        log_->move_to(whole.size() - space.length());
        try {
            if (space.next(planes_field, protozero::pbf_wire_type::length_delimited)) {
                return take_bytes(space);
            }
        } catch (protozero::end_of_buffer_exception const&) {
            if (trace_->device_events.empty()) {
                throw;
            }
            log_->note(trace_fault::truncated);
        }
        return std::nullopt;
    }

    void add_plane(xplane const& plane) {
        if (auto const device = xla_device(plane.name)) {
            trace_->metadata["deviceProperties"].get_array().push_back(
                xplane_device_properties(plane, *device));
        }
        if (auto const start = stat_named(plane.stats, "profile_start_time").integer) {
            trace_->base_time = start;
        }
        for (auto const line : plane.lines) {
            add_line(plane, line);
        }
    }

    void add_line(xplane const& plane, std::string_view line) {
        enum field : std::uint32_t { id = 1, name = 2, timestamp_ns = 3, events = 4 };
        auto const stream = integer_in(line, field::id);
        auto const origin = integer_in(line, field::timestamp_ns);
        auto const lane = builder_->add_track(plane.name, std::to_string(stream));
        trace_->tracks[lane].process_name = builder_->intern(plane.name);
        trace_->tracks[lane].thread_name = builder_->intern(bytes_in(line, field::name));
        for_each_bytes(line, field::events, [&](auto bytes) {
            plane.read_event(bytes, event_);
            add_event(plane.name, lane, stream, origin);
        });
    }

    /// Both ends are rounded to the nearest nanosecond, so that events which touch still do.
    [[nodiscard]] std::optional<interval> event_interval(nanoseconds origin) const {
        auto const fits = [](std::int64_t value) {
            return value >= -greatest_time && value <= greatest_time;
        };
        if (event_.is_aggregate || !fits(origin) || !fits(event_.offset_ps) ||
            !fits(event_.duration_ps)) {
            return std::nullopt;
        }
        auto const rounded = [&](std::int64_t picoseconds) {
            return origin + picoseconds / 1000 + picoseconds % 1000 / 500;
        };
        interval const span{rounded(event_.offset_ps),
                            rounded(event_.offset_ps + event_.duration_ps)};
        return fits(span.start) && fits(span.end) ? std::optional{span} : std::nullopt;
    }

    void add_event(std::string_view plane, std::uint32_t lane, std::int64_t stream,
                   nanoseconds origin) {
        auto const span = event_interval(origin);
        if (!span || event_.type == nullptr) {
            log_->note(trace_fault::bad_event);
            return;
        }
        if (event_.duration_ps < 0) {
            log_->note(trace_fault::negative_duration);
            return;
        }
        auto const line = trace_->symbols[trace_->tracks[lane].thread_name];
        auto const name =
            event_.type->display_name.empty() ? event_.type->name : event_.type->display_name;
        auto const row =
            builder_->add_event({.name = name,
                                 .span = *span,
                                 .kind = kind_of_xplane_event(plane, line, name, event_.stats),
                                 .track = lane,
                                 .correlation = stat_named(event_.stats, "correlation_id").integer,
                                 .device = xla_device(plane).value_or(0),
                                 .stream = stream,
                                 .category = line});
        if (row != no_event) {
            add_arguments(row);
        }
    }

    [[nodiscard]] bool is_kept(std::string_view stat) const {
        auto const& extra = builder_->draft().options.extra_arguments;
        return is_any_of(stat, {"step_num", "flops", "bytes_accessed", "hlo_category", "hlo_op",
                                "hlo_module"}) ||
               std::find(extra.begin(), extra.end(), stat) != extra.end();
    }

    void add_arguments(event_row row) {
        for (auto const& stat : event_.stats) {
            auto const bytes =
                stat.name == "memcpy_details" ? xla_copied_bytes(stat.text) : std::nullopt;
            if (bytes) {
                append_argument(*trace_, row, builder_->intern("bytes"), false, *bytes);
            } else if (is_kept(stat.name)) {
                append_argument(*trace_, row, builder_->intern(stat.name), !stat.integer,
                                stat.integer ? *stat.integer : builder_->intern(stat.text));
            }
        }
    }

    trace_builder* builder_;
    trace* trace_;
    trace_log* log_;
    xplane_event event_;
};

} // namespace runlens::detail
