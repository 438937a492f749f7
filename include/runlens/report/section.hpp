#pragma once

/// @file
/// The sections of a presentation, and the blocks that they are made of.

// Every string here is plain text, and may come from a file. Each renderer escapes it for its
// own medium.

#include <runlens/core/detail/build_mode.hpp>

#include <boost/json/object.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace runlens {

/// Sentences that explain what is around them.
struct paragraph {
    std::string text{}; ///< A renderer breaks the lines.
};

/// The kind chooses a remark's bullet in text, and its label and colour on a page.
enum class remark_kind {
    advice,   ///< Something to change.
    problem,  ///< Something that is wrong.
    finding,  ///< Something that stands out.
    caveat,   ///< Something that the figures cannot tell.
    all_clear ///< Something that was checked, and is well.
};

/// One point that the reader should not miss.
struct remark {
    remark_kind kind = remark_kind::finding; ///< How grave the point is.
    std::string text{};                      ///< The point itself.
    std::string lead{};                      ///< Words before the text, stressed where possible.
    std::string evidence{};                  ///< Further sentences, below the text.
    std::string code{};                      ///< Lines to paste, which are never broken.
    std::string outlook{};                   ///< Sentences below the code.
    std::size_t number = 0;                  ///< The place in a numbered list, from 1; else 0.
    std::string moment{};                    ///< The key of the timeline's moment that shows it.
};

/// What a column holds.
enum class column_kind {
    figure, ///< Numbers, set to the right.
    words,  ///< Words of runlens' own.
    name,   ///< Text from a file.
    bar     ///< A picture of each cell's `shares`.
};

/// The heading and the style of one column.
struct section_column {
    std::string title{};                    ///< A line break gives text a heading of two lines.
    column_kind kind = column_kind::figure; ///< The kind of all its cells.
    std::size_t width = 64;                 ///< Text cuts longer cells; a bar is this wide.
    /// If set, the title is the key to this one of a bar's `shares`.
    std::optional<std::size_t> part{};
    bool is_change = false; ///< Whether a page also draws each figure, to the left or right of 0.
};

/// One figure or name, as it is to be read.
struct section_cell {
    std::string text{};            ///< With its unit.
    std::optional<double> value{}; ///< A page sorts by this, or else by the text.
    std::string whole{};           ///< What a page unfolds, if `text` is a short form.
    /// A bar's parts: compute, exposed communication, exposed memory and idle, or just one.
    std::vector<double> shares{};
};

/// Rows under headings.
struct section_table {
    std::vector<section_column> columns{};         ///< Each row has a cell for each.
    std::vector<std::vector<section_cell>> rows{}; ///< The most telling come first.
    std::size_t rows_left_out = 0;                 ///< How many more the result has.
    std::string how_to_see_more{};                 ///< Such as `see --top`.
};

/// A picture that only a page draws.
struct chart {
    std::string kind{};         ///< One of `CHARTS` in report/page/detail/page.js.inc.
    boost::json::object data{}; ///< A page that is too large drops some of its `rows`.
};

/// One piece of a section.
using section_block = std::variant<paragraph, remark, section_table, chart>;

/// Blocks that belong together.
struct section {
    std::string title{};                 ///< Without one, the section goes on from the last.
    std::vector<section_block> blocks{}; ///< A section with none is left out.
    bool has_title_in_text = false;      ///< Most tables need none on a terminal.
};

} // namespace runlens
