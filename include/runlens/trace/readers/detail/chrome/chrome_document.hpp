#pragma once

// The outline of a Chrome trace: an object with a `traceEvents` array, or the bare array.

#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/readers/detail/chrome/not_chrome_json.hpp>
#include <runlens/trace/readers/detail/json/record_stream.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

/// Streams a document into a `Sink`, which has `add_event(raw_event)` and
/// `add_metadata(key, json_token)`. Damage costs the record that it is in, at most.
template <class Sink>
class chrome_document {
public:
    chrome_document(byte_source& source, limits const& bounds, trace_log& log, Sink& sink)
        : records_{source, bounds, log}, log_{&log}, sink_{&sink} {}

    /// Reads the rest of a document. `source` begins at byte `offset`, just after an event.
    chrome_document(byte_source& source, limits const& bounds, trace_log& log, Sink& sink,
                    std::uint64_t offset, bool is_bare_array)
        : records_{source, bounds, log, offset}, log_{&log}, sink_{&sink}, place_{section::events},
          is_bare_array_{is_bare_array}, at_first_item_{false}, found_events_{true} {}

    /// Reads on until an event ends at byte `offset` or later, or the document ends.
    void read_until(std::uint64_t offset) {
        pause_from_ = offset;
        while (place_ != section::done && !is_paused()) {
            place_ = place_ == section::opening  ? open()
                     : place_ == section::events ? read_events()
                                                 : read_member();
        }
    }

    /// Whether this reader is now just as one that began at `offset` would be.
    [[nodiscard]] bool is_after_event_at(std::uint64_t offset) const {
        return place_ == section::events && !at_first_item_ && found_events_ &&
               records_.offset() == offset;
    }

    /// Reads to the end.
    void read() {
        read_until(std::numeric_limits<std::uint64_t>::max());
        if (!found_events_) {
            refuse(was_cut_ || records_.fault() == stream_fault::corrupt);
        }
        note_ending();
    }

private:
    enum class section { opening, members, events, done };

    [[nodiscard]] bool is_paused() const {
        return place_ == section::events && records_.offset() >= pause_from_;
    }

    [[noreturn]] void refuse(bool is_damaged = false) const {
        if (is_damaged) {
            throw error{error_code::wrong_format,
                        "it is truncated or corrupt before any event",
                        {.file = log_->here().file}};
        }
        throw not_chrome_json{error_code::wrong_format,
                              "expected JSON with `traceEvents`, or an array of events",
                              {.file = log_->here().file}};
    }

    section open() {
        auto const head = records_.peek(utf8_byte_order_mark.size());
        records_.consume(head.size() - without_byte_order_mark(head).size());

        auto const first = records_.next_token();
        is_bare_array_ = first == '[';
        if (first != '{' && first != '[') {
            refuse(!first && records_.fault());
        }
        records_.consume(1);
        if (is_bare_array_ && records_.next_token() != '{') {
            refuse();
        }
        return is_bare_array_ ? section::events : section::members;
    }

    section cut() {
        was_cut_ = true;
        return section::done;
    }

    section after_failure(record_status status) {
        return status == record_status::cut ? cut() : find_landmark();
    }

    /// Moves past the commas before an item, and notes a count that JSON would not allow.
    std::optional<char> next_item() {
        std::size_t commas = 0;
        auto token = records_.next_token();
        for (; token == ','; token = records_.next_token()) {
            records_.consume(1);
            ++commas;
        }
        bool const closes = token == '}' || token == ']';
        bool const is_first = std::exchange(at_first_item_, false);
        if (token && commas != (is_first || closes ? 0 : 1)) {
            log_->note(trace_fault::bad_punctuation);
        }
        return token;
    }

    section read_events() {
        while (auto const token = next_item()) {
            if (token == ']') {
                records_.consume(1);
                return is_bare_array_ ? close() : section::members;
            }
            auto const status =
                token == '{' ? records_.read_event(event_) : record_status::unreadable;
            if (status == record_status::unreadable && token == '{') {
                records_.consume(1); // Or the search would find this event again.
            }
            if (status != record_status::read) {
                return after_failure(status);
            }
            do {
                deliver_event();
                if (is_paused()) {
                    return section::events;
                }
            } while (records_.read_familiar_event(event_));
        }
        return is_bare_array_ ? section::done : cut(); // The format lets a bare array stay open.
    }

    void deliver_event() {
        found_events_ = found_events_ || is_string(event_.ph);
        constexpr int most_foreign_records = 100;
        if (!found_events_ && ++foreign_records_ > most_foreign_records) {
            refuse();
        }
        if (!event_.is_empty) { // JAX ends its traces with `{}`.
            sink_->add_event(event_);
        }
    }

    section read_member() {
        auto const token = next_item();
        if (token == '}') {
            records_.consume(1);
            return close();
        }
        std::string key;
        auto status = token ? records_.read_key(key) : record_status::cut;
        if (status != record_status::read) {
            return after_failure(status);
        }
        auto const first = records_.next_token();
        if (key == "traceEvents" && first == '[') {
            records_.consume(1);
            found_events_ = at_first_item_ = true;
            return section::events;
        }
        if ((first == '[' || first == '{') && !is_document_key(key)) {
            status = skip_container(first == '{');
        } else {
            json_token value;
            status = records_.read_value(value, string_place::member_value);
            if (status == record_status::read) {
                sink_->add_metadata(key, value);
            }
        }
        return status == record_status::read ? section::members : after_failure(status);
    }

    /// Item by item, since a value such as `stackFrames` may be as large as the file.
    record_status skip_container(bool is_object) {
        records_.consume(1);
        at_first_item_ = true;
        while (auto const token = next_item()) {
            if (token == '}' || token == ']') {
                records_.consume(1);
                return record_status::read;
            }
            std::string key;
            json_token value;
            auto status = is_object ? records_.read_key(key) : record_status::read;
            if (status == record_status::read && records_.next_token()) {
                status = records_.read_value(value, is_object ? string_place::member_value
                                                              : string_place::array_item);
            }
            if (status != record_status::read) {
                return status;
            }
        }
        return record_status::cut;
    }

    /// After a closing bracket. Unless another document follows, it may have been a stray one.
    section close() {
        auto const next = records_.next_token();
        auto const opens_document = [](damaged_text& text) {
            auto const key = text.key_at(text.skip_space(1)).value_or("");
            return key == "schemaVersion" || is_document_key(key);
        };
        bool const is_document =
            is_bare_array_ ? next == '[' : next == '{' && records_.ask(opens_document);
        if (next && !is_document && found_events_) {
            return find_landmark();
        }
        has_trailing_data_ = next.has_value();
        return section::done;
    }

    /// Skips damaged text, up to the next event or well-known key.
    section find_landmark() {
        log_->note(trace_fault::unreadable_text);
        at_first_item_ = true;
        char previous = ' ';
        while (auto const token = records_.next_token()) {
            // After a colon, an object is more likely to be `args`, unless it starts with `ph`.
            auto const starts_event = [&](damaged_text& text) {
                return previous == ':' ? text.key_at(text.skip_space(1)) == "ph"
                                       : text.event_starts_at(0);
            };
            if (token == '{' && (found_events_ || is_bare_array_) && records_.ask(starts_event)) {
                return section::events;
            }
            if (token == '"' && records_.ask([](damaged_text& text) {
                    return is_document_key(text.key_at(0).value_or(""));
                })) {
                return section::members;
            }
            previous = *token;
            records_.consume(1);
        }
        return section::done;
    }

    void note_ending() {
        auto const fault = records_.fault();
        if (fault == stream_fault::corrupt) {
            log_->note(trace_fault::corrupt_stream);
        } else if (was_cut_ || fault == stream_fault::truncated) {
            log_->note(trace_fault::truncated);
        }
        if (has_trailing_data_ || fault == stream_fault::trailing_data) {
            log_->note(trace_fault::trailing_data);
        }
    }

    record_stream records_;
    trace_log* log_;
    Sink* sink_;
    section place_ = section::opening;
    std::uint64_t pause_from_ = 0;
    raw_event event_;
    int foreign_records_ = 0;
    bool is_bare_array_ = false;
    bool at_first_item_ = true;
    bool found_events_ = false;
    bool was_cut_ = false;
    bool has_trailing_data_ = false;
};

} // namespace runlens::detail
