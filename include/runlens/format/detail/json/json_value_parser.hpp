#pragma once

// JSON as Python writes it, in one pass, for text whose places and duplicate keys do not matter.
// This header instantiates Boost.JSON's event parser, so the headers of configs do not include it.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/json/json_reader.hpp>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/value.hpp>
#include <boost/json/value_stack.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace runlens::detail {

/// Builds the tree as Boost.JSON's own handler does, but for numbers. Those are read from the
/// original text, since the parser misrounds doubles and sees only a mask in place of `NaN`.
class json_value_handler {
public:
    using failure_code = boost::system::error_code;
    using text = boost::json::string_view;

    static constexpr std::size_t max_object_size = boost::json::object::max_size();
    static constexpr std::size_t max_array_size = boost::json::array::max_size();
    static constexpr std::size_t max_key_size = boost::json::string::max_size();
    static constexpr std::size_t max_string_size = boost::json::string::max_size();

    /// The parser must be given all of `masked` at once. Both texts have the same length.
    void start(std::string_view original, std::string_view masked) {
        original_ = original;
        masked_ = masked;
        stack_.reset();
    }

    boost::json::value release() { return stack_.release(); }

    static bool on_document_begin(failure_code&) { return true; }
    static bool on_document_end(failure_code&) { return true; }
    static bool on_object_begin(failure_code&) { return true; }
    static bool on_array_begin(failure_code&) { return true; }
    static bool on_number_part(text, failure_code&) { return true; }
    static bool on_comment_part(text, failure_code&) { return true; }
    static bool on_comment(text, failure_code&) { return true; }

    bool on_object_end(std::size_t size, failure_code&) {
        stack_.push_object(size);
        return true;
    }
    bool on_array_end(std::size_t size, failure_code&) {
        stack_.push_array(size);
        return true;
    }
    bool on_key_part(text part, std::size_t, failure_code&) {
        stack_.push_chars(part);
        return true;
    }
    bool on_key(text last_part, std::size_t, failure_code&) {
        stack_.push_key(last_part);
        return true;
    }
    bool on_string_part(text part, std::size_t, failure_code&) {
        stack_.push_chars(part);
        return true;
    }
    bool on_string(text last_part, std::size_t, failure_code&) {
        stack_.push_string(last_part);
        return true;
    }
    bool on_bool(bool truth, failure_code&) {
        stack_.push_bool(truth);
        return true;
    }
    bool on_null(failure_code&) {
        stack_.push_null();
        return true;
    }

    bool on_int64(std::int64_t, text spelling, failure_code&) { return push_number(spelling); }
    bool on_uint64(std::uint64_t, text spelling, failure_code&) { return push_number(spelling); }
    bool on_double(double, text spelling, failure_code&) { return push_number(spelling); }

private:
    bool push_number(text masked_spelling) {
        auto const offset = static_cast<std::size_t>(masked_spelling.data() - masked_.data());
        auto const number = json_number(original_.substr(offset, masked_spelling.size()));
        if (number.is_int64()) {
            stack_.push_int64(number.get_int64());
        } else if (number.is_uint64()) {
            stack_.push_uint64(number.get_uint64());
        } else {
            stack_.push_double(number.get_double());
        }
        return true;
    }

    std::string_view original_;
    std::string_view masked_;
    boost::json::value_stack stack_;
};

/// Parses one text after another, and reuses its buffers.
class json_value_parser {
public:
    explicit json_value_parser(limits const& bounds) : parser_{options_for(bounds)} {}

    /// If `text` is not one JSON value, this sets `failure` and returns null.
    boost::json::value parse(std::string_view text, boost::system::error_code& failure) {
        std::string_view parsed = text;
        if (contains_any_of(text, {"NaN", "Infinity"})) {
            masked_ = mask_extensions(text, false);
            parsed = masked_;
        }
        parser_.reset();
        parser_.handler().start(text, parsed);
        constexpr bool more_follows = false;
        auto const used = parser_.write_some(more_follows, parsed.data(), parsed.size(), failure);
        if (!failure && used < parsed.size()) {
            failure = boost::json::error::extra_data;
        }
        if (failure) {
            return nullptr;
        }
        return parser_.handler().release();
    }

private:
    static boost::json::parse_options options_for(limits const& bounds) {
        auto options = strict_json_options(bounds);
        options.allow_trailing_commas = true; // Code that prints its own JSON leaves them.
        return options;
    }

    boost::json::basic_parser<json_value_handler> parser_;
    std::string masked_;
};

} // namespace runlens::detail
