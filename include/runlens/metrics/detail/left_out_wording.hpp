#pragma once

// What is said of data that reading left out of a figure.

#include <runlens/core/detail/fmt.hpp>

#include <string>
#include <string_view>

namespace runlens::detail::left_out_words {

inline constexpr char const* of_earlier_run =
    "it is from an earlier run than the other metrics, as the log began again without it";
inline constexpr char const* earlier_part =
    "an earlier part of its log is from another run or rank, and was left out";
inline constexpr char const* other_runs = "the other runs of the database were left out";
inline constexpr char const* has_text = "some of its values are text, and were left out";
inline constexpr char const* second_column = "a second column has its name";
inline constexpr char const* other_profiles = "it is of one of several profiles";

inline std::string other_values_in(std::string_view log) {
    return fmt::format("{} has other values for it, which were left out", log);
}

inline std::string file_not_read(std::string_view file, std::string_view why) {
    return fmt::format("{} was left out ({})", file, why);
}

inline std::string read_in_part(std::string_view what, std::string_view code) {
    return fmt::format("part of {} was left out [{}]", what, code);
}

} // namespace runlens::detail::left_out_words
