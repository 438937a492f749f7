#pragma once

// What differs between `runlens`, in alone.cpp, and `runlens-mpi`, in with_mpi.cpp.

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace runlens {
class process_team;
struct summary_options;
struct trace_summary;
} // namespace runlens

namespace cli {

/// If `mpirun` or `srun` started the tool itself, restarts it as `runlens-mpi` if that was built.
/// Otherwise, and in `runlens-mpi` itself, it returns.
void hand_over_to_mpi(char** argv);

/// Null when the tool works alone.
std::unique_ptr<runlens::process_team> join_team();

/// `team` is that of `join_team`. Only its first process gets the summary.
std::optional<runlens::trace_summary>
summarize_with(runlens::process_team* team, std::vector<std::filesystem::path> const& paths,
               runlens::summary_options const& options);

} // namespace cli
