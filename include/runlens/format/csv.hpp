#pragma once

/// @file
/// Writes a table for spreadsheets.

#include <runlens/format/table.hpp>

#include <string>

namespace runlens {

/// CSV with a header, quoted as in RFC 4180, with lines ending in `\n`. Text that a spreadsheet
/// would run as a formula gets a leading apostrophe. Null is an empty field.
std::string to_csv(table const& data);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/csv.ipp>
#endif
