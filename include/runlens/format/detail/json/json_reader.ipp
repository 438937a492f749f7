#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/number_text.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/json/json_reader.hpp>
#include <runlens/format/detail/value_forms.hpp>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/parser.hpp>
#include <boost/json/value.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE std::size_t json_lexeme_end(std::string_view text, std::size_t at) {
    auto const after = [&](std::string_view closer) {
        return std::min(text.find(closer, at + 2), text.size() - closer.size()) + closer.size();
    };
    if (text.substr(at).starts_with("//")) {
        return after("\n");
    }
    if (text.substr(at).starts_with("/*")) {
        return after("*/");
    }
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"'; ++at) {
            if (text[at] == '\\') {
                ++at;
            }
        }
    }
    return std::min(at + 1, text.size());
}

inline bool starts_with_whole_comment(std::string_view text) {
    return text.starts_with("//") || (text.starts_with("/*") && contains(text.substr(2), "*/"));
}

RUNLENS_INLINE std::string mask_extensions(std::string_view text, bool allow_comments) {
    std::string masked{text};
    for (std::size_t at = 0; at < text.size(); at = json_lexeme_end(text, at)) {
        auto const rest = text.substr(at);
        if (allow_comments && starts_with_whole_comment(rest)) {
            auto const size = json_lexeme_end(text, at) - at;
            masked.replace(at, size, size, ' ');
        }
        for (std::string_view const word : {"NaN", "Infinity"}) {
            bool const stands_alone = at == 0 || !is_identifier_char(text[at - 1]);
            if (text[at] == word.front() && stands_alone && rest.starts_with(word)) {
                masked.replace(at, word.size(),
                               std::string_view{"0.000000"}.substr(0, word.size()));
            }
        }
    }
    return masked;
}

inline bool is_written_as_integer(std::string_view number) {
    return number.find_first_not_of("-0123456789") == std::string_view::npos;
}

RUNLENS_INLINE boost::json::value json_number(std::string_view spelling) {
    if (auto const number = parse_integer<std::int64_t>(spelling)) {
        return *number;
    }
    if (auto const number = parse_integer<std::uint64_t>(spelling)) {
        return *number;
    }
    return parse_double(spelling);
}

RUNLENS_INLINE document json_builder::build() {
    advance();
    return read_value();
}

RUNLENS_INLINE void json_builder::advance() {
    while (at_ < text_.size() && (is_space(text_[at_]) || contains(",:/", text_.substr(at_, 1)))) {
        at_ = json_lexeme_end(text_, at_);
    }
    auto const begin = at_;
    bool const is_bare = !contains("\"[]{}", text_.substr(at_, 1));
    at_ = is_bare ? std::min(text_.find_first_of(" \t\r\n,]}/", at_), text_.size())
                  : json_lexeme_end(text_, at_);
    token_ = text_.substr(begin, at_ - begin);
}

RUNLENS_INLINE document json_builder::read_value() {
    document node{{}, place()};
    if (token_ == "[") {
        node.value.emplace_array();
        for (advance(); token_ != "]"; advance()) {
            add_child(node, {}, read_value(), *diagnostics_);
        }
    } else if (token_ == "{") {
        node.value.emplace_object();
        for (advance(); token_ != "}"; advance()) {
            read_member(node);
        }
    } else {
        node.value = scalar(node.notes);
    }
    return node;
}

RUNLENS_INLINE void json_builder::read_member(document& object) {
    auto key_place = place();
    auto const key = scalar(key_place);
    advance();
    auto member = read_value();
    member.notes.line = key_place.line;
    member.notes.column = key_place.column;
    add_child(object, key.get_string(), std::move(member), *diagnostics_);
}

RUNLENS_INLINE boost::json::value json_builder::scalar(annotation& where) {
    if (token_.starts_with('"')) {
        return contains(token_, "\\") ? boost::json::parse(token_)
                                      : string_value(token_.substr(1, token_.size() - 2));
    }
    if (token_ == "null") {
        return nullptr;
    }
    if (token_ == "true" || token_ == "false") {
        return token_ == "true";
    }
    auto number = json_number(token_);
    if (number.is_double()) {
        where.spelled = spelling_kind::json_or_toml;
        where.spelling = token_;
    }
    if (number.is_double() && is_written_as_integer(token_)) {
        diagnostics_->push_back(integer_rounded(where));
    }
    return number;
}

RUNLENS_INLINE boost::json::parse_options strict_json_options(limits const& bounds) {
    boost::json::parse_options options;
    options.max_depth = bounds.nesting_depth;
    return options;
}

RUNLENS_INLINE std::optional<json_fault> find_json_fault(source_text const& source,
                                                         limits const& bounds, bool lenient) {
    auto options = strict_json_options(bounds);
    options.allow_trailing_commas = lenient;
    boost::json::monotonic_resource discarded;
    boost::json::parser parser{{}, options};
    parser.reset(&discarded);

    auto const masked = mask_extensions(source.text, lenient);
    boost::system::error_code failure;
    auto const used = parser.write(masked.data(), masked.size(), failure);
    return failure ? std::optional{json_fault{failure, line_counter{source}.at(used)}}
                   : std::nullopt;
}

RUNLENS_INLINE document read_json(source_text const& source, limits const& bounds,
                                  std::vector<diagnostic>& diagnostics) {
    if (trim(source.text).empty()) {
        return {boost::json::object{}, {.file = source.file}};
    }
    if (auto const fault = find_json_fault(source, bounds, false)) {
        auto const where = location_of(&fault->place, {});
        if (fault->failure == boost::json::error::too_deep) {
            throw_past_limit("nesting_depth", bounds.nesting_depth, where);
        }
        if (auto const grave = find_json_fault(source, bounds, true)) {
            throw_syntax(source, grave->place, "not valid JSON: " + grave->failure.message());
        }
        diagnostics.push_back(
            {diagnostic_code::lenient_json,
             located(where, "JSON allows no comment or trailing comma; passed over")});
    }
    return json_builder{source, diagnostics}.build();
}

} // namespace runlens::detail
