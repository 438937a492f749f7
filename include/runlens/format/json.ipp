#pragma once

#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/json.hpp>

#include <boost/json/value.hpp>

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE bool is_spread(json_options const& options, std::size_t container_depth) {
    return options.indent > 0 && container_depth < options.one_line_from_depth;
}

RUNLENS_INLINE void break_line(std::string& out, json_options const& options,
                               std::size_t container_depth, std::size_t depth) {
    if (is_spread(options, container_depth)) {
        out += '\n';
        out.append(depth * options.indent, ' ');
    }
}

class json_printer {
public:
    explicit json_printer(json_options options) : options_{options} {}

    std::string print(boost::json::value const& value, std::size_t depth) && {
        write(value, depth);
        return std::move(out_);
    }

private:
    void write(boost::json::value const& value, std::size_t depth) {
        if (value.is_object()) {
            write_items("{}", value.get_object(), depth);
        } else if (value.is_array()) {
            write_items("[]", value.get_array(), depth);
        } else if (value.is_string()) {
            append_quoted(out_, value.get_string());
        } else if (value.is_double() && !std::isfinite(value.get_double())) {
            write_non_finite(value);
        } else if (value.is_null()) {
            out_ += "null";
        } else {
            append_scalar(out_, value);
        }
    }

    void write(boost::json::key_value_pair const& member, std::size_t depth) {
        append_quoted(out_, member.key());
        out_ += is_spread(options_, depth - 1) ? ": " : ":";
        keys_.push_back(member.key());
        write(member.value(), depth);
        keys_.pop_back();
    }

    template <class Items>
    void write_items(char const* brackets, Items const& items, std::size_t depth) {
        out_ += brackets[0];
        char const* separator = "";
        for (auto const& item : items) {
            out_ += std::exchange(separator, ",");
            break_line(out_, options_, depth, depth + 1);
            write(item, depth + 1);
        }
        if (!items.empty()) {
            break_line(out_, options_, depth, depth);
        }
        out_ += brackets[1];
    }

    void write_non_finite(boost::json::value const& value) {
        if (!options_.non_finite_as_null) {
            throw error{error_code::unsupported,
                        "JSON cannot hold " + scalar_text(value),
                        {.key_path = joined(keys_, ".")}};
        }
        out_ += "null";
    }

    json_options options_;
    std::string out_;
    std::vector<std::string_view> keys_; ///< Down to the value that is being written.
};

RUNLENS_INLINE std::string print_json(boost::json::value const& value, json_options const& options,
                                      std::size_t depth) {
    return json_printer{options}.print(value, depth);
}

} // namespace runlens::detail
