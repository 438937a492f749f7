#pragma once

// Streams a large JSON document, and lists only the objects that are wanted, one at a time.

#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/readers/detail/json/record_stream.hpp>
#include <runlens/trace/readers/detail/rocprof/flat_record.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// A path is the keys down to a value, each after a dot. The items of an array have the array's
/// path.
struct json_record_sink {
    std::function<bool(std::string_view path)> wants{};
    std::function<void(std::string_view path, flat_record const&)> take{};
    std::function<void(std::string_view path)> end_other_object{};
};

class json_record_walker {
public:
    /// The arguments must outlive it. Repairs, and a document that is cut short, go into `log`.
    json_record_walker(byte_source& bytes, json_record_sink const& sink, limits const& bounds,
                       trace_log& log)
        : records_{bytes, bounds, log}, sink_{&sink}, log_{&log}, deepest_{bounds.nesting_depth} {}

    /// False if the document is cut short. Text that cannot be repaired is an error.
    bool walk() {
        auto const head = records_.peek(utf8_byte_order_mark.size());
        records_.consume(head.size() - without_byte_order_mark(head).size());
        bool const is_whole = walk_value("", false, 0);
        if (records_.fault() == stream_fault::corrupt) {
            log_->note(trace_fault::corrupt_stream);
        } else if (!is_whole) {
            log_->note(trace_fault::truncated);
        }
        return is_whole;
    }

private:
    [[noreturn]] void throw_damaged() const {
        throw error{error_code::syntax, "the JSON is damaged", log_->here()};
    }

    [[nodiscard]] bool was_read(record_status status) const {
        if (status == record_status::unreadable) {
            throw_damaged();
        }
        return status == record_status::read;
    }

    bool walk_value(std::string const& path, bool is_wanted, std::size_t depth) {
        auto const first = records_.next_token();
        if (first == '{' && is_wanted) {
            bool const is_whole = was_read(records_.read_tree(nodes_));
            if (is_whole) {
                sink_->take(path, flat_record{nodes_});
            }
            return is_whole;
        }
        if (first == '{' || first == '[') {
            if (depth >= deepest_) {
                throw_past_limit("nesting_depth", deepest_, log_->here());
            }
            return first == '{'
                       ? walk_object(path, depth + 1)
                       : walk_items(']', [&] { return walk_value(path, is_wanted, depth + 1); });
        }
        json_token ignored;
        return first && was_read(records_.read_value(ignored, string_place::member_value));
    }

    bool walk_object(std::string const& path, std::size_t depth) {
        constexpr std::size_t longest_key = 100; // Any longer one is unwanted as well.
        std::string key;
        bool const is_whole = walk_items('}', [&] {
            if (!was_read(records_.read_key(key))) {
                return false;
            }
            auto const inner = path + '.' + key.substr(0, longest_key);
            return walk_value(inner, sink_->wants(inner), depth);
        });
        if (is_whole) {
            sink_->end_other_object(path);
        }
        return is_whole;
    }

    /// The next token must be the opening bracket.
    template <class WalkItem>
    bool walk_items(char closer, WalkItem walk_item) {
        records_.consume(1);
        for (bool is_first = true;; is_first = false) {
            auto const start = records_.offset();
            bool const has_comma = records_.next_token() == ',';
            records_.consume(has_comma ? 1 : 0);
            auto const token = records_.next_token();
            if (!token) {
                return false;
            }
            if (has_comma == (is_first || token == closer)) {
                log_->note(trace_fault::bad_punctuation);
            }
            if (token == closer) {
                records_.consume(1);
                return true;
            }
            if (!walk_item()) {
                return false;
            }
            // A stray bracket is repaired as a missing value, which takes up no text.
            if (records_.offset() == start) {
                throw_damaged();
            }
        }
    }

    record_stream records_;
    json_record_sink const* sink_;
    trace_log* log_;
    std::size_t deepest_;
    std::vector<json_node> nodes_;
};

} // namespace runlens::detail
