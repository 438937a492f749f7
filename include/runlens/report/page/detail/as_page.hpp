#pragma once

// A presentation as a page's data: small enough to open at once, and harmless inside a script
// element. page.js.inc draws it.

#include <runlens/format/escape.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/time_tables.hpp>
#include <runlens/report/presentation.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace runlens::detail {

/// With no `<` in it, nothing in the data can end its element. Scripts only ever set it as text.
inline std::string inert_json(boost::json::value const& data) {
    auto const json = to_json(data, {.indent = 0, .non_finite_as_null = true});
    std::string_view rest = json;
    std::string inert;
    inert.reserve(json.size());
    for (auto at = rest.find('<'); at != std::string_view::npos; at = rest.find('<')) {
        inert.append(rest.substr(0, at)).append("\\u003c");
        rest.remove_prefix(at + 1);
    }
    inert += rest;
    return inert;
}

inline void shorten_long_texts(boost::json::value& value) {
    constexpr std::size_t longest = 2000;
    if (auto* const members = value.if_object()) {
        for (auto& member : *members) {
            shorten_long_texts(member.value());
        }
    } else if (auto* const items = value.if_array()) {
        std::for_each(items->begin(), items->end(), shorten_long_texts);
    } else if (value.is_string() && value.get_string().size() > longest) {
        value = string_value(fit(value.get_string(), longest));
    }
}

inline boost::json::object as_page(paragraph const& words) {
    return {{"block", "paragraph"}, {"text", words.text}};
}

inline boost::json::object page_remark(remark const& point, std::string_view label) {
    return {{"block", "remark"},     {"kind", name_of_choice(point.kind)},
            {"label", label},        {"lead", point.lead},
            {"text", point.text},    {"evidence", point.evidence},
            {"code", point.code},    {"outlook", point.outlook},
            {"moment", point.moment}};
}

inline boost::json::object as_page(remark const& point) {
    constexpr std::array labels{"Advice", "Problem", "Finding", "Caveat", "Checked"};
    return page_remark(point, labels.at(static_cast<std::size_t>(point.kind)));
}

/// `[text, value]` for a figure, `[text, whole]` for a short form, a bar's shares in thousandths,
/// or else the text alone.
inline boost::json::value page_cell(section_cell const& cell) {
    if (!cell.shares.empty()) {
        boost::json::array shares;
        for (auto const share : cell.shares) {
            shares.emplace_back(std::lround(std::clamp(share, 0.0, 1.0) * 1000));
        }
        return shares;
    }
    if (cell.value) {
        return boost::json::array{cell.text, *cell.value};
    }
    if (!cell.whole.empty() && cell.whole != cell.text) {
        return boost::json::array{cell.text, cell.whole};
    }
    return string_value(cell.text);
}

inline boost::json::object as_page(section_table const& data) {
    boost::json::array columns;
    for (auto const& column : data.columns) {
        columns.push_back(boost::json::object{{"title", joined(lines_in(column.title), " ")},
                                              {"is_change", column.is_change},
                                              {"part", to_value(column.part)},
                                              {"kind", name_of_choice(column.kind)}});
    }
    boost::json::array rows;
    for (auto const& row : data.rows) {
        auto& line = rows.emplace_back(boost::json::array(row.size())).get_array();
        std::ranges::transform(row, line.begin(), page_cell);
    }
    return {{"block", "table"},
            {"columns", std::move(columns)},
            {"rows", std::move(rows)},
            {"left_out", data.rows_left_out}};
}

inline boost::json::object as_page(chart const& picture) {
    auto block = picture.data;
    block["block"] = picture.kind;
    return block;
}

/// Cuts the end off the largest list of rows, again and again, until `excess` bytes are gone.
inline void cut_rows(std::vector<boost::json::object*> const& blocks, std::int64_t excess) {
    std::vector<std::int64_t> sizes;
    for (auto* const block : blocks) {
        sizes.push_back(std::ssize(inert_json(block->at("rows"))));
    }
    while (excess > 0 && !sizes.empty() && std::ranges::max(sizes) > 0) {
        auto const size = std::ranges::max_element(sizes);
        auto& block = *blocks[static_cast<std::size_t>(size - sizes.begin())];
        auto& rows = block.at("rows").get_array();
        auto const dropped = rows.size() - rows.size() * 3 / 4;
        rows.resize(rows.size() - dropped);
        auto const left = rows.empty() ? 0 : std::ssize(inert_json(block.at("rows")));
        excess -= std::exchange(*size, left) - left;
        auto& left_out = block["left_out"];
        left_out = dropped + (left_out.is_null() ? 0 : left_out.to_number<std::size_t>());
    }
}

inline boost::json::array page_sections(presentation const& shown) {
    boost::json::array sections;
    boost::json::array blocks;
    for (auto const& [has_passed, word, subject, reason] : shown.verdicts) {
        auto const kind = has_passed ? remark_kind::all_clear : remark_kind::problem;
        blocks.push_back(page_remark({kind, subject + ": " + reason}, word));
    }
    for (auto const& part : shown.sections) {
        for (auto const& block : part.blocks) {
            blocks.push_back(std::visit([](auto const& one) { return as_page(one); }, block));
        }
        if (!blocks.empty()) {
            sections.push_back(
                boost::json::object{{"title", part.title}, {"blocks", std::exchange(blocks, {})}});
        }
    }
    return sections;
}

inline std::vector<boost::json::object*> blocks_with_rows(boost::json::value& sections) {
    std::vector<boost::json::object*> lists;
    for (auto& part : sections.get_array()) {
        for (auto& block : part.at("blocks").get_array()) {
            if (block.get_object().contains("rows")) {
                lists.push_back(&block.get_object());
            }
        }
    }
    return lists;
}

inline void word_rows_left_out(std::vector<boost::json::object*> const& lists) {
    for (auto* const block : lists) {
        if (auto const* const left_out = block->if_contains("left_out")) {
            auto const more = more_rows_text({.rows_left_out = left_out->to_number<std::size_t>(),
                                              .how_to_see_more = "the JSON has all"});
            (*block)["more"] = more;
        }
    }
}

/// The JSON of a page. Its charts of kind `capture` draw `timeline`, which is inert JSON.
inline std::string page_data(presentation const& shown, std::string_view timeline = "null") {
    constexpr std::int64_t most_bytes = 4'800'000; // What the scripts leave of 5 MB.
    boost::json::value data;
    auto& members = data.emplace_object();
    members["title"] = shown.title;
    auto& lines = members["lines"].emplace_array();
    if (!shown.headline.empty()) {
        lines.emplace_back(shown.headline);
    }
    for (auto const& [label, value] : shown.facts) {
        lines.emplace_back(label + ": " + value);
    }
    members["sections"] = page_sections(shown);
    shorten_long_texts(data);
    auto& part_names = members["parts"].emplace_array();
    for (auto const& part : shown_parts) {
        part_names.emplace_back(part.name);
    }
    auto const lists = blocks_with_rows(members["sections"]);
    word_rows_left_out(lists);
    auto json = inert_json(data);
    if (auto const excess = std::ssize(json) + std::ssize(timeline) - most_bytes; excess > 0) {
        cut_rows(lists, excess);
        word_rows_left_out(lists);
        json = inert_json(data);
    }
    json.back() = ',';
    json.append(R"("timeline":)").append(timeline) += '}';
    return json;
}

} // namespace runlens::detail
