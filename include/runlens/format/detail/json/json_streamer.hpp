#pragma once

// Writes JSON in parts, without making a tree of the whole.

#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/binding/absent_fields.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/to_value.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace runlens::detail {

template <class T>
concept map_by_name = form_of<T>()
== form::map&& std::is_same_v<typename T::key_type, std::string>&& requires(T map) {
    map.at("");
};

/// Walks structs, lists and maps itself, and makes a tree only of what lies below them.
class json_streamer {
public:
    json_streamer(std::function<void(std::string_view)> sink, json_options options)
        : sink_{std::move(sink)}, options_{options} {}

    template <class T>
    void write(T const& object, std::size_t depth) {
        bool has_items = false;
        auto const write_member = [&](std::string_view name, auto const& member) {
            begin_item(has_items, depth);
            append_quoted(out_, name);
            out_ += is_spread(options_, depth) ? ": " : ":";
            write(member, depth + 1);
        };
        if constexpr (form_of<T>() == form::structure && !omits_absent_fields<T>) {
            out_ += '{';
            for_each_field(object, write_member);
            end_items('}', has_items, depth);
        } else if constexpr (map_by_name<T>) {
            out_ += '{';
            for (auto const& entry : object) {
                write_member(entry.first, entry.second);
            }
            end_items('}', has_items, depth);
        } else if constexpr (form_of<T>() == form::sequence) {
            out_ += '[';
            for (auto&& item : object) {
                begin_item(has_items, depth);
                write<element_of<T const>>(item, depth + 1);
            }
            end_items(']', has_items, depth);
        } else {
            out_ += print_json(runlens::to_value(object), options_, depth);
        }
    }

    void flush() {
        sink_(out_);
        out_.clear();
    }

private:
    void begin_item(bool& has_items, std::size_t depth) {
        constexpr std::size_t part_bytes = std::size_t{64} << 10U;
        if (out_.size() >= part_bytes) {
            flush();
        }
        out_ += std::exchange(has_items, true) ? "," : "";
        break_line(out_, options_, depth, depth + 1);
    }

    void end_items(char bracket, bool has_items, std::size_t depth) {
        if (has_items) {
            break_line(out_, options_, depth, depth);
        }
        out_ += bracket;
    }

    std::function<void(std::string_view)> sink_;
    json_options options_;
    std::string out_;
};

} // namespace runlens::detail
