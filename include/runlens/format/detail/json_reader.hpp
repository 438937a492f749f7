#pragma once

// JSON as Python writes it, by way of Boost.JSON's event parser. `boost::json::parse` would not do:
// it gives no places, drops duplicate keys in silence, and misrounds one double in ten.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/number_text.hpp>
#include <runlens/format/detail/source_text.hpp>

#include <boost/json/basic_parser_impl.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The end of the string or comment that starts at `at`, or else `at + 1`.
inline std::size_t json_lexeme_end(std::string_view text, std::size_t at) {
    auto const after = [&](std::string_view closer) {
        return std::min(text.find(closer, at + 2), text.size() - closer.size()) + closer.size();
    };
    if (text[at] == '/' && at + 1 < text.size()) {
        return text[at + 1] == '/' ? after("\n") : text[at + 1] == '*' ? after("*/") : at + 1;
    }
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"'; ++at) {
            at += text[at] == '\\' ? 1U : 0U;
        }
    }
    return std::min(at + 1, text.size());
}

/// Replaces Python's `NaN` and `Infinity` by numbers of the same length, for the parser's sake. The
/// builder reads numbers from the original text. Comments are blanked here too, as the parser's own
/// idea of where one ends is not always right, and would put the builder out of step.
inline std::string mask_extensions(std::string_view text, bool allow_comments) {
    std::string masked{text};
    for (std::size_t at = 0; at < text.size(); at = json_lexeme_end(text, at)) {
        if (allow_comments && (text.substr(at).starts_with("//") ||
                               (text.substr(at).starts_with("/*") &&
                                text.find("*/", at + 2) != std::string_view::npos))) {
            auto const size = json_lexeme_end(text, at) - at;
            masked.replace(at, size, size, ' ');
        }
        for (std::string_view const word : {"NaN", "Infinity"}) {
            bool const stands_alone = at == 0 || !is_identifier_char(text[at - 1]);
            if (text[at] == word.front() && stands_alone && text.substr(at).starts_with(word)) {
                masked.replace(at, word.size(),
                               std::string_view{"0.000000"}.substr(0, word.size()));
            }
        }
    }
    return masked;
}

/// The parser tells no places, so the builder keeps step with it through the text.
class json_builder {
public:
    using text = boost::json::string_view;
    using status = boost::system::error_code;

    static constexpr std::size_t max_object_size = boost::json::object::max_size();
    static constexpr std::size_t max_array_size = boost::json::array::max_size();
    static constexpr std::size_t max_key_size = boost::json::string::max_size();
    static constexpr std::size_t max_string_size = boost::json::string::max_size();

    explicit json_builder(source_text const& source) : text_{source.text}, lines_{source} {}

    document result;
    std::vector<diagnostic> diagnostics;

    static bool on_document_begin(status&) { return true; }
    static bool on_document_end(status&) { return true; }
    static bool on_number_part(text, status&) { return true; }
    static bool on_comment_part(text, status&) { return true; }
    static bool on_comment(text, status&) { return true; }

    bool on_object_begin(status&) { return open(boost::json::object{}); }
    bool on_array_begin(status&) { return open(boost::json::array{}); }
    bool on_object_end(std::size_t, status&) { return close(); }
    bool on_array_end(std::size_t, status&) { return close(); }

    bool on_key_part(text part, std::size_t, status&) { return collect(part); }
    bool on_string_part(text part, std::size_t, status&) { return collect(part); }

    bool on_key(text part, std::size_t, status&) {
        open_.back().key_place = next_token();
        open_.back().key = std::exchange(pending_, {}).append(part);
        return true;
    }

    bool on_string(text part, std::size_t, status&) {
        return add({string_value(std::exchange(pending_, {}).append(part)), next_token()});
    }

    bool on_int64(std::int64_t number, text, status&) { return add({number, next_token()}); }
    bool on_uint64(std::uint64_t number, text, status&) { return add({number, next_token()}); }
    bool on_bool(bool truth, status&) { return add({truth, next_token()}); }
    bool on_null(status&) { return add({nullptr, next_token()}); }

    bool on_double(double, text, status&) {
        auto place = next_token();
        if (token_.find_first_not_of("-0123456789") == std::string_view::npos) {
            diagnostics.push_back(integer_rounded(place));
        }
        return add({parse_double(token_), std::move(place)});
    }

private:
    struct open_container {
        document node;
        std::string key{};
        annotation key_place{};
    };

    annotation next_token() {
        while (at_ < text_.size() &&
               (is_space(text_[at_]) || contains(",:/", text_.substr(at_, 1)))) {
            at_ = json_lexeme_end(text_, at_);
        }
        auto const begin = at_;
        bool const is_bare = !contains("\"[]{}", text_.substr(at_, 1));
        at_ = is_bare ? std::min(text_.find_first_of(" \t\r\n,]}/", at_), text_.size())
                      : json_lexeme_end(text_, at_);
        token_ = text_.substr(begin, at_ - begin);
        return lines_.at(begin);
    }

    bool collect(text part) {
        pending_.append(part);
        return true;
    }

    bool open(boost::json::value empty) {
        open_.push_back({{std::move(empty), next_token()}});
        return true;
    }

    bool close() {
        next_token();
        auto finished = std::move(open_.back().node);
        open_.pop_back();
        return add(std::move(finished));
    }

    bool add(document node) {
        if (open_.empty()) {
            result = std::move(node);
            return true;
        }
        auto& parent = open_.back();
        if (parent.node.value.is_object()) {
            node.notes.line = parent.key_place.line;
            node.notes.column = parent.key_place.column;
        }
        add_child(parent.node, parent.key, std::move(node), diagnostics);
        return true;
    }

    std::string_view text_;
    line_counter lines_;
    std::size_t at_ = 0;
    std::string_view token_;
    std::string pending_;
    std::vector<open_container> open_;
};

struct json_attempt {
    boost::system::error_code failure;
    annotation place;
    document result;
    std::vector<diagnostic> diagnostics;
};

inline json_attempt try_json(source_text const& source, limits const& bounds, bool lenient) {
    boost::json::parse_options options;
    options.max_depth = bounds.nesting_depth;
    options.allow_trailing_commas = lenient;
    boost::json::basic_parser<json_builder> parser{options, source};

    auto const masked = mask_extensions(source.text, lenient);
    boost::system::error_code failure;
    auto const used = parser.write_some(false, masked.data(), masked.size(), failure);
    if (!failure && used < masked.size()) {
        failure = boost::json::error::extra_data;
    }
    return {failure, failure ? line_counter{source}.at(used) : annotation{},
            std::move(parser.handler().result), std::move(parser.handler().diagnostics)};
}

/// Comments and trailing commas, which DeepSpeed allows, are accepted with a diagnostic.
inline document read_json(source_text const& source, limits const& bounds,
                          std::vector<diagnostic>& diagnostics) {
    if (trim(source.text).empty()) {
        return {boost::json::object{}, {.file = source.file}};
    }
    auto attempt = try_json(source, bounds, false);
    if (attempt.failure == boost::json::error::too_deep) {
        throw_past_limit("nesting_depth", bounds.nesting_depth, location_of(&attempt.place, {}));
    }
    if (attempt.failure) {
        auto const first_fault = attempt.place;
        attempt = try_json(source, bounds, true);
        if (attempt.failure) {
            throw_syntax(source, attempt.place, "not valid JSON: " + attempt.failure.message());
        }
        diagnostics.push_back(
            {"lenient_json", located(location_of(&first_fault, {}),
                                     "JSON allows no comment or trailing comma; passed over")});
    }
    diagnostics.insert(diagnostics.end(), attempt.diagnostics.begin(), attempt.diagnostics.end());
    return std::move(attempt.result);
}

} // namespace runlens::detail
