#pragma once

// Spares reading the files of a large job's other ranks, when only a few are chosen.

#include <runlens/core/diagnostic.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/detail/trace_files.hpp>
#include <runlens/job/summary_options.hpp>

#include <vector>

namespace runlens::detail {

/// Leaves out the files that state a rank which is not chosen. That is done only if it saves much,
/// and if every trace states its rank, since the number of one that does not depends on the others.
std::vector<candidate_file> chosen_files(std::vector<candidate_file> files,
                                         summary_options const& options, decoder decode,
                                         std::vector<diagnostic>& diagnostics);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/chosen_files.ipp>
#endif
