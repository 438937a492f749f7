#pragma once

// JSON as Python writes it. Boost.JSON checks the text and decodes escapes, but its tree would not
// do: it has no places, drops duplicate keys in silence, and misrounds one double in ten. Its event
// parser would, but is a template that costs every includer over a second of compiling.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/source_text.hpp>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The end of the string or comment that starts at `at`, or else `at + 1`.
std::size_t json_lexeme_end(std::string_view text, std::size_t at);

/// Replaces Python's `NaN` and `Infinity` by numbers of the same length, for the parser's sake. The
/// builder reads numbers from the original text. Comments are blanked here too, as the parser's own
/// idea of where one ends is not always right, and would put the builder out of step.
std::string mask_extensions(std::string_view text, bool allow_comments);

/// An integer stays one if it fits 64 bits. Any other number becomes the nearest double.
boost::json::value json_number(std::string_view spelling);

/// Builds the tree of a text that is known to be valid.
class json_builder {
public:
    json_builder(source_text const& source, std::vector<diagnostic>& diagnostics)
        : text_{source.text}, lines_{source}, diagnostics_{&diagnostics} {}

    document build();

private:
    /// Moves `token_` on, past commas, colons and comments.
    void advance();

    annotation place() { return lines_.at(at_ - token_.size()); }

    document read_value();

    void read_member(document& object);

    boost::json::value scalar(annotation& where);

    std::string_view text_;
    line_counter lines_;
    std::vector<diagnostic>* diagnostics_;
    std::size_t at_ = 0;
    std::string_view token_;
};

struct json_fault {
    boost::system::error_code failure;
    annotation place;
};

boost::json::parse_options strict_json_options(limits const& bounds);

/// `lenient` allows comments and trailing commas.
std::optional<json_fault> find_json_fault(source_text const& source, limits const& bounds,
                                          bool lenient);

/// Comments and trailing commas, which DeepSpeed allows, are accepted with a diagnostic.
document read_json(source_text const& source, limits const& bounds,
                   std::vector<diagnostic>& diagnostics);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/json/json_reader.ipp>
#endif
