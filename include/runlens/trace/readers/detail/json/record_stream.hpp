#pragma once

// Reads JSON values one at a time from a stream, whole and valid whatever the chunks and the
// damage: it scans, and on failure either fetches more text or repairs and scans again.

#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/readers/detail/json/damaged_text.hpp>
#include <runlens/trace/readers/detail/json/event_shapes.hpp>
#include <runlens/trace/readers/detail/json/json_repair.hpp>
#include <runlens/trace/readers/detail/json/json_scanner.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

enum class record_status {
    read,
    cut,        ///< The stream ended inside the record, and is now used up.
    unreadable, ///< Nothing was consumed.
};

/// Tokens that a call fills in are valid until the next call.
class record_stream {
public:
    /// `source` begins at byte `offset` of its file.
    record_stream(byte_source& source, limits const& bounds, trace_log& log,
                  std::uint64_t offset = 0)
        : window_{source, window_bytes, offset}, limits_{bounds}, log_{&log}, last_record_end_{
                                                                                  offset} {}

    [[nodiscard]] std::uint64_t offset() const { return window_.offset(); }

    /// The next `count` bytes, or more; fewer at the end.
    std::string_view peek(std::size_t count) { return window_.peek(count); }

    void consume(std::size_t count) { window_.consume(count); }

    [[nodiscard]] std::optional<stream_fault> fault() const { return window_.fault(); }

    /// Moves to the next byte that is not white space and returns it; nothing at the end.
    std::optional<char> next_token() {
        do {
            auto const text = window_.view();
            auto const space = distance(text, fastest::find_non_space(text.data()));
            window_.consume(space);
            log_->move_to(window_.offset());
            if (space < text.size()) {
                return text[space];
            }
        } while (extend_between_records());
        return std::nullopt;
    }

    /// The common case in one go: a comma, and then an event of a known shape. Otherwise it
    /// consumes nothing.
    [[gnu::flatten]] bool read_familiar_event(raw_event& event) {
        auto const text = window_.view();
        if (*text.data() != ',' ||
            !shapes_.match(fastest::find_non_space(text.data() + 1), event) ||
            event.text.size() > limits_.record_bytes) {
            return false;
        }
        auto const start = distance(text, event.text.data());
        log_->move_to(window_.offset() + start);
        consume_record(start + event.text.size());
        return true;
    }

    /// The next token must be `{`.
    [[gnu::flatten, gnu::noinline]] record_status read_event(raw_event& event) {
        return read_record(string_place::array_item, [&](json_scanner& scanner) {
            char const* const begin = scanner.position();
            if (shapes_.match(begin, event)) {
                scanner = {begin + event.text.size(), 0};
                return true;
            }
            bool const valid = scanner.scan_event(event);
            event.text = {begin, scanner.position()};
            if (valid) {
                shapes_.learn(event);
            }
            return valid;
        });
    }

    record_status read_value(json_token& value, string_place place) {
        return read_record(place, [&](json_scanner& scanner) {
            if (!scanner.scan_value(value)) {
                return false;
            }
            if (value.kind == token_kind::container) {
                return true;
            }
            // Only what follows a scalar shows that it is whole. In repaired text that is padding.
            scanner.skip_space();
            char const next = *scanner.position();
            return next == ',' || next == '}' || next == ']' || scanning_repaired_;
        });
    }

    /// The next token must open an object or an array.
    record_status read_tree(std::vector<json_node>& nodes) {
        return read_record(string_place::array_item, [&](json_scanner& scanner) {
            nodes.assign(1, {});
            return scanner.scan_tree(nodes);
        });
    }

    /// Reads `"key":`, which is never repaired.
    record_status read_key(std::string& key) {
        return read_record(string_place::key, [&](json_scanner& scanner) {
            json_token token;
            std::string scratch;
            bool const valid = scanner.scan_key(token);
            key = valid ? text_of(token, scratch) : "";
            return valid;
        });
    }

    /// Answers a question about the text ahead, fetching as much of it as the question needs.
    template <class Question>
    auto ask(Question question) {
        while (true) {
            damaged_text text{window_.view()};
            auto const answer = question(text);
            if (!text.looked_past_end() || !extend()) {
                return answer;
            }
        }
    }

private:
    /// Half of a typical L2 cache, so that inflated text is scanned while it is still there.
    static constexpr std::size_t window_bytes = std::size_t{256} << 10U;

    static std::size_t distance(std::string_view text, char const* position) {
        return static_cast<std::size_t>(position - text.data());
    }

    void check_record_size(std::size_t size) const {
        if (size > limits_.record_bytes) {
            throw_past_limit("record_bytes", limits_.record_bytes, log_->here());
        }
    }

    void check_depth(bool too_deep) const {
        if (too_deep) {
            throw_past_limit("nesting_depth", limits_.nesting_depth, log_->here());
        }
    }

    /// For a record that fills the view.
    [[gnu::noinline]] bool extend() {
        check_record_size(window_.view().size());
        return extend_between_records();
    }

    /// Text that is passed over costs no memory, but without a bound it could take any time.
    [[gnu::noinline]] bool extend_between_records() {
        check_record_size(window_.offset() - last_record_end_);
        return window_.extend();
    }

    void consume_record(std::size_t size) {
        window_.consume(size);
        last_record_end_ = window_.offset();
    }

    record_status cut() {
        window_.consume(window_.view().size());
        return record_status::cut;
    }

    /// For a record that is valid so far and does not end. With a bracket lost, it may have taken
    /// in all the events after it.
    [[gnu::noinline]] record_status give_up(string_place place) {
        auto const text = window_.view();
        if (json_repairer{text, limits_.nesting_depth}.repair(place).outcome ==
            repair_outcome::hopeless) {
            return record_status::unreadable;
        }
        check_record_size(text.size());
        return cut();
    }

    template <class Scan>
    record_status read_record(string_place place, Scan scan) {
        while (true) {
            auto const text = scanning_repaired_ ? std::string_view{repaired_} : window_.view();
            json_scanner scanner{text.data(), limits_.nesting_depth};
            bool const valid = scan(scanner);
            auto const scanned = distance(text, scanner.position());
            check_depth(scanner.nested_too_deep());

            if (std::exchange(scanning_repaired_, false)) {
                consume_record(valid ? damaged_size_ : 0);
                return valid ? record_status::read : record_status::unreadable;
            }
            if (valid) {
                check_record_size(scanned);
                consume_record(scanned);
                return record_status::read;
            }
            if (scanned < text.size()) {
                auto const status =
                    place == string_place::key ? record_status::unreadable : repair(place);
                if (status != record_status::read) {
                    return status;
                }
                scanning_repaired_ = true;
            } else if (text.size() > limits_.record_bytes || !extend()) {
                return give_up(place);
            }
        }
    }

    /// Leaves the valid form of the record in view in `repaired_`.
    [[gnu::noinline]] record_status repair(string_place place) {
        repaired_value result;
        do {
            result = json_repairer{window_.view(), limits_.nesting_depth}.repair(place);
            check_depth(result.outcome == repair_outcome::too_deep);
        } while (result.looked_past_end && extend());

        if (result.outcome != repair_outcome::repaired) {
            return result.outcome == repair_outcome::ran_out ? cut() : record_status::unreadable;
        }
        note(result.made);
        damaged_size_ = result.consumed;
        repaired_ = std::move(result.json);
        return record_status::read;
    }

    void note(repairs const& made) {
        bool const any =
            made.bare_quote || made.control_character || made.bad_escape || made.bad_value;
        for (auto const& [happened, fault] :
             {std::pair{made.bare_quote, trace_fault::bare_quote},
              {made.control_character, trace_fault::control_character},
              {made.bad_escape, trace_fault::bad_escape},
              {made.bad_value, trace_fault::bad_value},
              {made.punctuation || !any, trace_fault::bad_punctuation}}) {
            if (happened) {
                log_->note(fault);
            }
        }
    }

    read_window window_;
    limits limits_;
    trace_log* log_;
    event_shapes shapes_{limits_.nesting_depth};
    std::string repaired_;
    std::size_t damaged_size_ = 0;
    std::uint64_t last_record_end_;
    bool scanning_repaired_ = false;
};

static_assert(read_window::padding >= scanner_padding);

} // namespace runlens::detail
