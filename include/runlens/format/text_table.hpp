#pragma once

/// @file
/// Prints a table for a terminal.

#include <runlens/format/table.hpp>

#include <ostream>
#include <string>

namespace runlens {

/// Aligned columns under a header, with numbers to the right and `-` for null. Safe on a terminal.
std::string to_text(table const& data);

/// A line for each column, for rows that are too wide to read across. Null reads `unknown`, a list
/// of strings takes a line for each, and a blank line parts the rows.
std::string to_field_list(table const& data);

/// Writes `to_text(data)`.
std::ostream& operator<<(std::ostream& out, table const& data);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/text_table.ipp>
#endif
