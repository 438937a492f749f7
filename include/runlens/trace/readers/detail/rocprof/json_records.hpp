#pragma once

// Streams a large JSON document, and builds only the objects that are wanted, one at a time.

#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/value_stack.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// A path is the keys down to a value, each after a dot. The items of an array have the array's
/// path.
struct json_record_sink {
    std::function<bool(std::string_view path)> wants{};
    std::function<void(std::string_view path, boost::json::object const&)> take{};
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

    bool on_object_begin(failure_code&) {
        if (is_in_record()) {
            ++depth_in_record_;
        } else if (sink_->wants(path_)) {
            depth_in_record_ = 1;
            memory_.release();
            stack_.reset(&memory_);
        } else {
            path_sizes_.push_back(path_.size());
        }
        return true;
    }

    bool on_object_end(std::size_t size, failure_code&) {
        if (!is_in_record()) {
            path_.resize(path_sizes_.back());
            path_sizes_.pop_back();
            sink_->end_other_object(path_);
            return true;
        }
        stack_.push_object(size);
        if (--depth_in_record_ == 0) {
            ++records_;
            sink_->take(path_, stack_.release().get_object());
        }
        return true;
    }

    bool on_key_part(text part, std::size_t, failure_code&) {
        key_.append(part.data(), part.size());
        return true;
    }

    bool on_key(text last_part, std::size_t, failure_code&) {
        key_.append(last_part.data(), last_part.size());
        if (is_in_record()) {
            stack_.push_key(key_);
        } else {
            path_.resize(path_sizes_.back());
            path_.append(".").append(key_);
        }
        key_.clear();
        return true;
    }

    bool on_array_end(std::size_t size, failure_code&) {
        return in_record([&] { stack_.push_array(size); });
    }
    bool on_string_part(text part, std::size_t, failure_code&) {
        return in_record([&] { stack_.push_chars(part); });
    }
    bool on_string(text last_part, std::size_t, failure_code&) {
        return in_record([&] { stack_.push_string(last_part); });
    }
    bool on_int64(std::int64_t number, text, failure_code&) {
        return in_record([&] { stack_.push_int64(number); });
    }
    bool on_uint64(std::uint64_t number, text, failure_code&) {
        return in_record([&] { stack_.push_uint64(number); });
    }
    bool on_double(double number, text, failure_code&) {
        return in_record([&] { stack_.push_double(number); });
    }
    bool on_bool(bool truth, failure_code&) {
        return in_record([&] { stack_.push_bool(truth); });
    }
    bool on_null(failure_code&) {
        return in_record([&] { stack_.push_null(); });
    }

private:
    static constexpr std::size_t usual_record_bytes = 8192;

    template <class Push>
    bool in_record(Push push) {
        if (is_in_record()) {
            push();
        }
        return true;
    }

    json_record_sink const* sink_;
    std::string path_;
    std::string key_;
    std::vector<std::size_t> path_sizes_; // Of each open object.
    std::size_t depth_in_record_ = 0;
    std::uint64_t records_ = 0;
    std::vector<unsigned char> buffer_ = std::vector<unsigned char>(usual_record_bytes);
    boost::json::monotonic_resource memory_{buffer_.data(), buffer_.size()};
    boost::json::value_stack stack_;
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
