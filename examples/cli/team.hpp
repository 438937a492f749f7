#pragma once

// What differs between `runlens`, in alone.cpp, and `runlens-mpi`, in with_mpi.cpp.

#include <filesystem>
#include <optional>
#include <vector>

namespace runlens {
class replay_graph;
struct summary_options;
struct trace_summary;
} // namespace runlens

namespace cli {

/// If `mpirun` or `srun` started the tool itself, restarts it as `runlens-mpi` if that was built.
/// Otherwise, and in `runlens-mpi` itself, it returns.
void hand_over_to_mpi(char** argv);

/// In a team, only the first process gets a result from these two. A process may call just one,
/// once, since MPI cannot be started again.
std::optional<runlens::trace_summary>
summarize_in_team(std::vector<std::filesystem::path> const& paths,
                  runlens::summary_options const& options);
std::optional<runlens::replay_graph> replay_in_team(std::vector<std::filesystem::path> const& paths,
                                                    runlens::summary_options const& options);

} // namespace cli
