#pragma once

// The records of a TensorBoard event file.

#include <runlens/core/detail/crc32c.hpp>
#include <runlens/logging/detail/event_fields.hpp>

#include <boost/endian/buffers.hpp>
#include <protozero/pbf_writer.hpp>

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace runlens::detail {

template <class Buffer>
std::string bytes_of(Buffer const& buffer) {
    return {buffer.data(), buffer.data() + sizeof buffer};
}

/// The event's length, the event, and a checksum after each.
inline std::string framed(std::string const& event) {
    auto const checksum = [](std::string_view bytes) {
        return bytes_of(boost::endian::little_uint32_buf_t{masked_crc(bytes)});
    };
    auto const length = bytes_of(boost::endian::little_uint64_buf_t{event.size()});
    return length + checksum(length) + event + checksum(event);
}

inline double seconds_since_epoch() {
    return std::chrono::duration<double>{std::chrono::system_clock::now().time_since_epoch()}
        .count();
}

/// TensorBoard reads a folder's files in the order of their names, so a name starts with its time.
inline std::string new_event_file_name() {
    auto const now = std::chrono::system_clock::now().time_since_epoch();
    return "events.out.tfevents." + std::to_string(now / std::chrono::seconds{1}) + '.' +
           std::to_string(now / std::chrono::microseconds{1}) + '.' + std::to_string(::getpid());
}

/// Every file starts with this.
inline std::string version_record() {
    std::string event;
    protozero::pbf_writer fields{event};
    fields.add_double(event_field::wall_time, seconds_since_epoch());
    fields.add_string(event_field::file_version, "brain.Event:2");
    return framed(event);
}

inline std::string scalar_record(std::int64_t step, std::string_view name, double value) {
    std::string scalar;
    protozero::pbf_writer scalar_fields{scalar};
    scalar_fields.add_string(summary_field::tag, name.data(), name.size());
    scalar_fields.add_float(summary_field::simple_value, static_cast<float>(value));

    std::string summary;
    protozero::pbf_writer{summary}.add_message(summary_field::values, scalar);

    std::string event;
    protozero::pbf_writer fields{event};
    fields.add_double(event_field::wall_time, seconds_since_epoch());
    fields.add_int64(event_field::step, step);
    fields.add_message(event_field::summary, summary);
    return framed(event);
}

} // namespace runlens::detail
