#pragma once

/// @file
/// Which rank this process is, from the variables that its launcher set.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/environment.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace runlens {

/// Whose environment variables placed this process.
enum class launcher_kind {
    none,      ///< No launcher left a sign, so the process is alone.
    torchrun,  ///< `RANK` and `WORLD_SIZE` are set.
    ascend,    ///< `RANK_ID` is set, perhaps with a rank table.
    open_mpi,  ///< `OMPI_COMM_WORLD_RANK` is set.
    slurm,     ///< `SLURM_PROCID` is set, and no `mpiexec` runs inside the task.
    deepspeed, ///< `CROSS_SIZE` or `LOCAL_SIZE` is set beside torchrun's two.
    other      ///< Some other launcher left a sign, such as `PMI_RANK`.
};

/// The defaults are those of a process that no launcher started.
struct launch_info {
    /// All the figures come from this one, and are unknown where it is silent.
    launcher_kind launcher = launcher_kind::none;
    std::optional<std::int64_t> rank = 0;       ///< This process's index in the job, from 0.
    std::optional<std::int64_t> world_size = 1; ///< The number of processes of the job.
    std::optional<std::int64_t> local_rank = 0; ///< This process's index on its node.
    std::optional<std::int64_t> local_size = 1; ///< The number of processes on this node.
    std::optional<std::int64_t> node_rank = 0;  ///< This node's index in the job.
    /// If the launcher does not say, every node is taken to be like this one.
    std::optional<std::int64_t> num_nodes = 1;
    /// Bad variables, and a node count that was assumed.
    std::vector<diagnostic> diagnostics{};
};

/// Reads the variables of the innermost launcher: DeepSpeed, torchrun, Ascend, Open MPI, Slurm,
/// then any other. A bad value is unknown, with a diagnostic.
launch_info detect_launch(environment const& variables = process_environment());

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/device/launcher.ipp>
#endif
