#pragma once

// Streams a large JSON document, and builds only the objects that are wanted, one at a time.

#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/trace/readers/detail/rocprof/flat_record.hpp>

#include <boost/json/basic_parser_impl.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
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

class json_record_handler {
public:
    using failure_code = boost::system::error_code;
    using text = boost::json::string_view;

    static constexpr std::size_t max_object_size = boost::json::object::max_size();
    static constexpr std::size_t max_array_size = boost::json::array::max_size();
    static constexpr std::size_t max_key_size = 4096;
    static constexpr std::size_t max_string_size = boost::json::string::max_size();

    explicit json_record_handler(json_record_sink const& sink) : sink_{&sink} {}

    [[nodiscard]] bool is_in_record() const { return depth_in_record_ > 0; }
    [[nodiscard]] std::uint64_t records() const { return records_; }

    static bool on_document_begin(failure_code&) { return true; }
    static bool on_document_end(failure_code&) { return true; }
    static bool on_array_begin(failure_code&) { return true; }
    static bool on_number_part(text, failure_code&) { return true; }
    static bool on_comment_part(text, failure_code&) { return true; }
    static bool on_comment(text, failure_code&) { return true; }

    static bool on_array_end(std::size_t, failure_code&) { return true; }
    static bool on_uint64(std::uint64_t, text, failure_code&) { return true; }
    static bool on_double(double, text, failure_code&) { return true; }
    static bool on_bool(bool, failure_code&) { return true; }
    static bool on_null(failure_code&) { return true; }

    bool on_object_begin(failure_code&) {
        if (is_in_record()) {
            ++depth_in_record_;
        } else if (sink_->wants(path_)) {
            depth_in_record_ = 1;
            record_path_size_ = path_.size();
            record_.clear();
        }
        path_sizes_.push_back(path_.size());
        return true;
    }

    bool on_object_end(std::size_t, failure_code&) {
        path_.resize(path_sizes_.back());
        path_sizes_.pop_back();
        if (!is_in_record()) {
            sink_->end_other_object(path_);
        } else if (--depth_in_record_ == 0) {
            ++records_;
            sink_->take(path_, record_);
        }
        return true;
    }

    bool on_key_part(text part, std::size_t size_so_far, failure_code&) {
        if (size_so_far == part.size()) {
            path_.resize(path_sizes_.back() + 1);
            path_.back() = '.';
        }
        path_.append(part.data(), part.size());
        return true;
    }

    bool on_key(text last_part, std::size_t size, failure_code& failure) {
        return on_key_part(last_part, size, failure);
    }

    bool on_string_part(text part, std::size_t, failure_code&) {
        if (is_in_record()) {
            string_start_.append(part.data(), part.size());
        }
        return true;
    }

    bool on_string(text last_part, std::size_t, failure_code&) {
        if (is_in_record()) {
            std::string_view const end = last_part;
            record_.add(path_in_record(), std::nullopt,
                        string_start_.empty() ? end : string_start_.append(end));
            string_start_.clear();
        }
        return true;
    }

    bool on_int64(std::int64_t number, text, failure_code&) {
        if (is_in_record()) {
            record_.add(path_in_record(), number);
        }
        return true;
    }

private:
    [[nodiscard]] std::string_view path_in_record() const {
        return std::string_view{path_}.substr(record_path_size_);
    }

    json_record_sink const* sink_;
    std::string path_;
    std::string string_start_;
    std::vector<std::size_t> path_sizes_; // Of each open object.
    std::size_t depth_in_record_ = 0;
    std::size_t record_path_size_ = 0;
    std::uint64_t records_ = 0;
    flat_record record_;
};

/// False if the document is cut short. Text that is no JSON is an error.
inline bool stream_json_records(byte_source& bytes, json_record_sink const& sink,
                                limits const& bounds, std::string const& file) {
    constexpr std::size_t piece_bytes = std::size_t{256} << 10U;
    boost::json::parse_options options;
    options.max_depth = bounds.nesting_depth;
    options.allow_invalid_utf8 = true;
    boost::json::basic_parser<json_record_handler> parser{options, sink};
    std::vector<char> piece(piece_bytes);
    std::uint64_t offset = 0;
    std::uint64_t record_start = 0;
    for (auto size = bytes.read(piece); size > 0 && !parser.done(); size = bytes.read(piece)) {
        auto const text = std::string_view{piece.data(), size}.substr(
            offset == 0 ? std::min(std::string_view{piece.data(), size}.find('{'), size) : 0);
        auto const records = parser.handler().records();
        boost::system::error_code failure;
        auto const used = parser.write_some(true, text.data(), text.size(), failure);
        if (failure) {
            throw error{error_code::syntax,
                        "the JSON is damaged: " + failure.message(),
                        {.file = file, .byte = offset + used}};
        }
        offset += size;
        if (!parser.handler().is_in_record() || parser.handler().records() != records) {
            record_start = offset;
        } else if (offset - record_start > bounds.record_bytes) {
            throw_past_limit("record_bytes", bounds.record_bytes, {.file = file, .byte = offset});
        }
    }
    return parser.done();
}

} // namespace runlens::detail
