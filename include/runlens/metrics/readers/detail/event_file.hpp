#pragma once

// TensorBoard's event files. A record is a 64-bit length, its checksum, an Event, and its checksum.

#include <runlens/core/detail/crc32c.hpp>
#include <runlens/core/detail/number_text.hpp>
#include <runlens/core/detail/protobuf.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/discover/detail/record_framing.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/logging/detail/event_fields.hpp>
#include <runlens/metrics/detail/fault_counter.hpp>
#include <runlens/metrics/detail/run_collector.hpp>
#include <runlens/metrics/readers/detail/tensor_value.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// Writes a hyperparameter, which is stored as a google.protobuf.Value, as text.
inline std::string hyperparameter_text(std::string_view value) {
    for (auto message = message_in(value); message.next(); message.skip()) {
        switch (message.tag_and_type()) {
        case double_field(hparams_field::number):
            return shortest_text(message.get_double());
        case bytes_field(hparams_field::text):
            return std::string{take_bytes(message)};
        case varint_field(hparams_field::truth):
            return message.get_uint64() != 0 ? "true" : "false";
        default:
            break;
        }
    }
    return {};
}

/// TensorBoard shows all data of the scalar class as scalars, whichever plugin wrote it.
inline std::string_view plugin_name(std::string_view metadata) {
    constexpr std::int64_t scalar_class = 1;
    if (integer_in(metadata, metadata_field::data_class) == scalar_class) {
        return "scalars";
    }
    return bytes_in(bytes_in(metadata, metadata_field::plugin), metadata_field::name_of_plugin);
}

class event_file_reader {
public:
    event_file_reader(std::string file, metrics_options const& options, run_collector& run,
                      std::vector<diagnostic>& diagnostics)
        : file_{std::move(file)}, options_{&options}, run_{&run}, faults_{diagnostics} {}

    void read(read_window& input) {
        while (!input.peek(record_header_bytes).empty()) {
            offset_ = input.offset();
            auto const header = input.view();
            if (header.size() >= record_header_bytes && options_->verify_checksums &&
                !starts_event_record(header)) {
                note(diagnostic_code::bad_checksum,
                     "a record's length fails its checksum; skipped up to the next sound record");
                skip_to_next_record(input);
            } else if (!read_record(input)) {
                note(diagnostic_code::truncated,
                     "the last record is incomplete, as in a file still being "
                     "written; the records before it were kept");
                break;
            }
        }
        faults_.note_ending(input.fault(), file_);
    }

private:
    [[gnu::noinline]] void note(char const* code, char const* message) {
        faults_.note(code, {.file = file_, .byte = offset_}, message);
    }

    void skip_to_next_record(read_window& input) const {
        do {
            if (input.offset() - offset_ > options_->limits.record_bytes) {
                throw_past_limit("record_bytes", options_->limits.record_bytes,
                                 {.file = file_, .byte = offset_});
            }
            input.consume(1);
        } while (!input.peek(record_header_bytes).empty() && !starts_event_record(input.view()));
    }

    /// Returns false if the file ends inside the record.
    bool read_record(read_window& input) {
        if (input.view().size() < record_header_bytes) {
            return false;
        }
        auto const size = little_endian(input.view().substr(0, record_length_bytes));
        if (size > options_->limits.record_bytes || size > SIZE_MAX / 2) {
            throw_past_limit("record_bytes", options_->limits.record_bytes,
                             {.file = file_, .byte = offset_});
        }
        auto const whole = record_header_bytes + size + record_footer_bytes;
        auto const record = input.peek(whole);
        if (record.size() < whole) {
            return false;
        }
        auto const event = record.substr(record_header_bytes, size);
        if (options_->verify_checksums &&
            masked_crc(event) !=
                little_endian(record.substr(whole - record_footer_bytes, record_footer_bytes))) {
            note(diagnostic_code::bad_checksum, "a record fails its checksum; skipped");
        } else {
            try {
                read_event(event);
            } catch (protozero::exception const&) {
                note(diagnostic_code::bad_record, "a record is no valid event; skipped");
            }
        }
        input.consume(whole);
        return true;
    }

    void read_event(std::string_view event) {
        metric_point point;
        std::string_view summary;
        for (auto message = message_in(event); message.next();) {
            switch (message.tag_and_type()) {
            case double_field(event_field::wall_time):
                point.wall_time = message.get_double();
                break;
            case varint_field(event_field::step):
                point.step = message.get_int64();
                break;
            case bytes_field(event_field::summary):
                summary = take_bytes(message);
                break;
            default:
                message.skip();
            }
        }
        for_each_bytes(summary, summary_field::values,
                       [&](auto value) { read_value(value, point); });
    }

    void read_value(std::string_view value, metric_point point) {
        std::string_view tag;
        std::string_view metadata;
        std::optional<std::string_view> tensor;
        std::optional<double> number;
        for (auto message = message_in(value); message.next();) {
            switch (message.tag_and_type()) {
            case bytes_field(summary_field::tag):
                tag = take_bytes(message);
                break;
            case float_field(summary_field::simple_value):
                number = message.get_float();
                break;
            case bytes_field(summary_field::tensor):
                tensor = take_bytes(message);
                break;
            case bytes_field(summary_field::metadata):
                metadata = take_bytes(message);
                break;
            default:
                message.skip();
            }
        }
        auto& state = run_->tag(tag.empty() ? bytes_in(value, summary_field::node_name) : tag);
        if (state.plugin.empty() && !metadata.empty()) {
            state.plugin = plugin_name(metadata);
        }
        // A resumed run's file may lack the metadata that an earlier file gave.
        if (!number && tensor && (state.plugin == "scalars" || state.plugin.empty())) {
            number = scalar_of_tensor(*tensor);
            if (!number && !state.plugin.empty()) {
                note(diagnostic_code::bad_record,
                     "a scalar's tensor is not one real number; skipped");
            }
        }
        if (number) {
            point.value = *number;
            run_->add_point(state, point);
        } else if (tensor && state.plugin == "text") {
            run_->add_dimension(tag, bytes_in(*tensor, tensor_field::strings));
        } else if (state.plugin == "hparams") {
            read_hyperparameters(metadata);
        }
    }

    void read_hyperparameters(std::string_view metadata) {
        auto const plugin = bytes_in(metadata, metadata_field::plugin);
        auto const content = bytes_in(plugin, metadata_field::content_of_plugin);
        auto const session_start = bytes_in(content, hparams_field::session_start);
        for_each_bytes(session_start, hparams_field::entries, [&](auto entry) {
            run_->add_dimension(bytes_in(entry, hparams_field::name),
                                hyperparameter_text(bytes_in(entry, hparams_field::value)));
        });
    }

    std::string file_;
    metrics_options const* options_;
    run_collector* run_;
    fault_counter faults_;
    std::uint64_t offset_ = 0;
};

} // namespace runlens::detail
