#pragma once

// Reads a pickle as data. Nothing in the file is run, and no class is looked up.

#include <runlens/core/limits.hpp>
#include <runlens/format/detail/pickle/pickle_document.hpp>
#include <runlens/io/detail/read_window.hpp>

#include <string>

namespace runlens::detail {

/// Takes protocols 2 to 5 with numbers, text and plain containers that do not hold themselves.
/// Anything else is an `error` with its offset in the file `name`.
void read_pickle(read_window& bytes, std::string const& name, limits const& bounds,
                 pickle_document& document);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/pickle/pickle_reader.ipp>
#endif
