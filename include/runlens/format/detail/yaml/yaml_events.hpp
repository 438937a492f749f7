#pragma once

// libyaml's parser, one event at a time. It never expands an alias.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/detail/source_text.hpp>

#include <yaml.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>

namespace runlens::detail {

struct yaml_item {
    yaml_event_type_t type = YAML_NO_EVENT;
    std::string text{};   ///< Only a scalar has any.
    std::string anchor{}; ///< The one that it defines, or that an alias names.
    std::string tag{};
    bool is_plain = false; ///< A scalar with no quotes and no `|` or `>`.
    bool is_flow = false;  ///< A collection in brackets.
    std::size_t begin = 0; ///< Byte offsets; a node's anchor and tag lie inside them.
    std::size_t end = 0;
    annotation place{};
};

class yaml_events {
public:
    explicit yaml_events(source_text const& source) : source_{source} {
        if (yaml_parser_initialize(&parser_) == 0) {
            throw std::bad_alloc{};
        }
        yaml_parser_set_input_string(&parser_,
                                     reinterpret_cast<unsigned char const*>(source.text.data()),
                                     source.text.size());
    }
    yaml_events(yaml_events const&) = delete;
    yaml_events& operator=(yaml_events const&) = delete;
    ~yaml_events() { yaml_parser_delete(&parser_); }

    yaml_item next() {
        owned_event owned;
        if (yaml_parser_parse(&parser_, &owned.event) == 0) {
            throw_parser_error();
        }
        auto const& event = owned.event;
        yaml_item item{.type = event.type, .place = place_of(event.start_mark)};
        item.begin = byte_offset(event.start_mark.index);
        item.end = byte_offset(event.end_mark.index);
        auto const take_properties = [&](auto const& node) {
            item.anchor = text_of(node.anchor);
            item.tag = text_of(node.tag);
        };
        if (event.type == YAML_SCALAR_EVENT) {
            take_properties(event.data.scalar);
            item.text.assign(reinterpret_cast<char const*>(event.data.scalar.value),
                             event.data.scalar.length);
            item.is_plain = event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        } else if (event.type == YAML_SEQUENCE_START_EVENT) {
            take_properties(event.data.sequence_start);
            item.is_flow = event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        } else if (event.type == YAML_MAPPING_START_EVENT) {
            take_properties(event.data.mapping_start);
            item.is_flow = event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        } else if (event.type == YAML_ALIAS_EVENT) {
            item.anchor = text_of(event.data.alias.anchor);
        }
        return item;
    }

private:
    struct owned_event {
        yaml_event_t event{};
        ~owned_event() { yaml_event_delete(&event); }
    };

    static std::string text_of(yaml_char_t const* text) {
        return text == nullptr ? "" : reinterpret_cast<char const*>(text);
    }

    [[nodiscard]] annotation place_of(yaml_mark_t const& mark) const {
        return {source_.file, static_cast<std::uint32_t>(mark.line + 1),
                static_cast<std::uint32_t>(mark.column + 1)};
    }

    /// libyaml counts characters. Its marks come nearly in order, so this takes linear time in all.
    std::size_t byte_offset(std::size_t character) {
        auto const& text = source_.text;
        for (; character_ < character && byte_ < text.size(); ++character_) {
            byte_ += decode_utf8(text.substr(byte_)).bytes;
        }
        for (; character_ > character; --character_) {
            do {
                --byte_;
            } while (utf8_codec::is_trail(text[byte_]));
        }
        return byte_;
    }

    [[noreturn]] void throw_parser_error() const {
        if (parser_.problem == nullptr) {
            throw std::bad_alloc{};
        }
        std::string message = std::string{"not valid YAML: "} + parser_.problem;
        if (parser_.context != nullptr) {
            message += std::string{" "} + parser_.context + " from line " +
                       std::to_string(parser_.context_mark.line + 1);
        }
        if (parser_.error == YAML_READER_ERROR) {
            throw_syntax(source_, line_counter{source_}.at(parser_.problem_offset), message);
        }
        if (parser_.problem_mark.index >= character_count() && parser_.context != nullptr) {
            // The text ended too soon, so the error points at what was left open.
            throw_syntax(source_, place_of(parser_.context_mark), message);
        }
        throw_syntax(source_, place_of(parser_.problem_mark), message + spacing_hint());
    }

    [[nodiscard]] std::size_t character_count() const { return count_characters(source_.text); }

    [[nodiscard]] std::string spacing_hint() const {
        if (contains(source_.text, "\n\t")) {
            return " (YAML is indented with spaces, not tabs)";
        }
        auto const odd = source_.text.find(no_break_space);
        if (odd == std::string_view::npos) {
            return {};
        }
        return " (line " + std::to_string(line_counter{source_}.at(odd).line) +
               " has a no-break space, which is no space to YAML)";
    }

    source_text source_;
    yaml_parser_t parser_{};
    std::size_t character_ = 0;
    std::size_t byte_ = 0;
};

} // namespace runlens::detail
