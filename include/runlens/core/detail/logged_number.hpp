#pragma once

// Numbers as loggers and spreadsheets spell them.

#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens::detail {

/// The number that is the whole of `text`, which may be `nan` or `inf`.
inline std::optional<double> plain_number(std::string_view text) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double number = 0;
    auto const* const end = text.data() + text.size();
    auto const [stop, status] = std::from_chars(text.data(), end, number);
    return status == std::errc{} && stop == end ? std::optional{number} : std::nullopt;
}

/// The number in what Python prints of a scalar: `tensor(1.5, device='cuda:0')`, `np.float32(2.)`.
inline std::optional<double> number_in_repr(std::string_view text) {
    if (!starts_with_any_of(text, {"tensor(", "Array(", "array(", "np.float", "np.int"}) ||
        !text.ends_with(')')) {
        return std::nullopt;
    }
    auto const arguments = text.substr(text.find('(') + 1);
    return plain_number(arguments.substr(0, arguments.find_first_of(",)")));
}

/// The 2 of `2/10`, as trainers print their progress.
inline std::optional<double> count_out_of_total(std::string_view text) {
    auto const count = leading_digits(text);
    auto const rest = trim(text.substr(count.size()));
    return rest.starts_with('/') && parse_integer(trim(rest.substr(1))) ? plain_number(count)
                                                                        : std::nullopt;
}

/// `85%` is the number 85.
inline std::string_view without_percent_sign(std::string_view text) {
    if (!text.ends_with('%')) {
        return text;
    }
    text.remove_suffix(1);
    for (std::string_view const space : {" ", "\u00a0", "\u202f"}) {
        text.remove_suffix(text.ends_with(space) ? space.size() : 0);
    }
    return text;
}

/// What writers put where a row has no value.
inline bool stands_for_nothing(std::string_view text) {
    return is_any_of(text, {"", "-", "NA", "N/A", "n/a", "#N/A", "None", "null", "NULL"});
}

/// What a spreadsheet shows where a formula has no number for a result.
inline bool is_spreadsheet_error(std::string_view text) {
    return is_any_of(text, {"#NUM!", "#DIV/0!", "#VALUE!"});
}

/// The size of the thousands mark that `text` starts with, or 0.
inline std::size_t thousands_mark_size(std::string_view text, char decimal_mark) {
    constexpr std::string_view fixed_space = "\u00a0";
    constexpr std::string_view narrow_space = "\u202f";
    constexpr std::string_view apostrophe = "\u2019";
    std::string_view const other_mark = decimal_mark == '.' ? "," : ".";
    for (auto const mark : word_list{other_mark, " ", "'", fixed_space, narrow_space, apostrophe}) {
        if (text.starts_with(mark)) {
            return mark.size();
        }
    }
    return 0;
}

/// The number that `text` is, if `decimal_mark` is `.` or `,` and any other mark parts thousands.
inline std::optional<double> marked_number(std::string_view text, char decimal_mark) {
    constexpr std::size_t group_size = 3;
    text = without_percent_sign(text);
    if (auto const number = plain_number(text); number && decimal_mark == '.') {
        return number;
    }
    std::string plain{text.substr(0, starts_with_any_of(text, {"-", "+"}) ? 1 : 0)};
    text.remove_prefix(plain.size());
    auto const first_group = leading_digits(text);
    plain += first_group;
    text.remove_prefix(first_group.size());
    bool const may_have_groups =
        !first_group.empty() && first_group.size() <= group_size && !first_group.starts_with('0');
    while (auto const mark_size = thousands_mark_size(text, decimal_mark)) {
        auto const group = leading_digits(text.substr(mark_size));
        if (!may_have_groups || group.size() != group_size) {
            return std::nullopt;
        }
        plain += group;
        text.remove_prefix(mark_size + group_size);
    }
    if (text.starts_with(decimal_mark)) {
        plain += '.';
        text.remove_prefix(1);
    }
    return plain_number(plain.append(text));
}

} // namespace runlens::detail
