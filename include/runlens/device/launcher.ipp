#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/device/device_record.hpp>
#include <runlens/device/device_registry.hpp>
#include <runlens/device/launcher.hpp>
#include <runlens/device/rank_table.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// The tasks on one node, from Slurm's notation: `8(x2),4` is 8, 8, 4.
inline std::optional<std::int64_t> slurm_tasks_on_node(std::string_view list, std::int64_t node) {
    while (!list.empty()) {
        auto const item = list.substr(0, list.find(','));
        list.remove_prefix(std::min(item.size() + 1, list.size()));
        auto const times = item.find("(x");
        std::int64_t nodes = 1;
        if (times != std::string_view::npos) {
            nodes = parse_integer<std::int32_t>(leading_digits(item.substr(times + 2))).value_or(0);
        }
        if (node < nodes) {
            return parse_integer(item.substr(0, times));
        }
        node -= nodes;
    }
    return std::nullopt;
}

class launch_reader {
public:
    explicit launch_reader(environment const& variables) : variables_{&variables} {}

    launch_info read() && {
        auto info = innermost();
        if (info.rank && info.world_size && info.rank >= info.world_size) {
            diagnostics_.push_back({diagnostic_code::bad_variable,
                                    "the launcher's rank " + std::to_string(*info.rank) +
                                        " is not below its world size " +
                                        std::to_string(*info.world_size)});
        }
        if (!info.num_nodes) {
            info.num_nodes = count_nodes(info);
        }
        if (info.num_nodes == 1) {
            info.node_rank = 0;
        }
        info.diagnostics = std::move(diagnostics_);
        return info;
    }

private:
    /// The first of `names` that is set and not empty.
    [[nodiscard]] environment::value_type const* find(word_list names) const {
        for (auto const name : names) {
            if (auto const entry = variables_->find(name);
                entry != variables_->end() && !entry->second.empty()) {
                return &*entry;
            }
        }
        return nullptr;
    }

    [[nodiscard]] bool has_any(word_list names) const { return find(names) != nullptr; }

    std::optional<std::int64_t> number(word_list names) {
        auto const* const entry = find(names);
        if (entry == nullptr) {
            return std::nullopt;
        }
        auto const value = parse_integer(trim(entry->second));
        if (!value || *value < 0) {
            diagnostics_.push_back(
                {diagnostic_code::bad_variable,
                 entry->first + " is '" + entry->second + "', which is no whole number from 0"});
            return std::nullopt;
        }
        return value;
    }

    /// Launchers nest, and the outer one's variables stay set, so all values come from one.
    launch_info innermost() {
        bool const has_torch_ranks = has_any({"RANK"}) && has_any({"WORLD_SIZE"});
        if (has_torch_ranks && has_any({"CROSS_SIZE", "LOCAL_SIZE"}) &&
            !has_any({"GROUP_WORLD_SIZE"})) {
            return {launcher_kind::deepspeed, number({"RANK"}),       number({"WORLD_SIZE"}),
                    number({"LOCAL_RANK"}),   number({"LOCAL_SIZE"}), number({"CROSS_RANK"}),
                    number({"CROSS_SIZE"})};
        }
        if (has_torch_ranks) {
            return {launcher_kind::torchrun,      number({"RANK"}),
                    number({"WORLD_SIZE"}),       number({"LOCAL_RANK"}),
                    number({"LOCAL_WORLD_SIZE"}), number({"GROUP_RANK"}),
                    number({"GROUP_WORLD_SIZE"})};
        }
        if (has_any({"RANK_ID"})) {
            return ascend();
        }
        if (has_any({"OMPI_COMM_WORLD_RANK"})) {
            // OMPI_COMM_WORLD_NODE_RANK is a rank within the node, so the node's index is unknown.
            return {launcher_kind::open_mpi,
                    number({"OMPI_COMM_WORLD_RANK"}),
                    number({"OMPI_COMM_WORLD_SIZE"}),
                    number({"OMPI_COMM_WORLD_LOCAL_RANK"}),
                    number({"OMPI_COMM_WORLD_LOCAL_SIZE"}),
                    std::nullopt,
                    number({"OMPI_MCA_orte_num_nodes"})};
        }
        // Under Slurm, the mpiexec of MPICH or Intel MPI starts many ranks from each of its tasks.
        bool const is_under_mpiexec = has_any({"MPI_LOCALNRANKS"});
        return has_any({"SLURM_PROCID"}) && !is_under_mpiexec ? slurm() : other();
    }

    /// Any sign of a launcher makes unknown all that it does not state.
    launch_info other() {
        word_list const ranks{"PMI_RANK", "PMIX_RANK", "MV2_COMM_WORLD_RANK", "RANK"};
        word_list const sizes{"PMI_SIZE", "MV2_COMM_WORLD_SIZE", "WORLD_SIZE"};
        word_list const local_ranks{"MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK", "LOCAL_RANK"};
        word_list const local_sizes{"MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE",
                                    "LOCAL_WORLD_SIZE"};
        word_list const other_signs{"NODE_RANK",   "HOROVOD_RANK",
                                    "PALS_RANKID", "JSM_NAMESPACE_RANK",
                                    "TF_CONFIG",   "JAX_COORDINATOR_ADDRESS"};
        if (!has_any(ranks) && !has_any(sizes) && !has_any(local_ranks) && !has_any(local_sizes) &&
            !has_any(other_signs)) {
            return {};
        }
        return {launcher_kind::other, number(ranks), number(sizes), number(local_ranks),
                number(local_sizes),  std::nullopt,  std::nullopt};
    }

    launch_info slurm() {
        launch_info info{launcher_kind::slurm,
                         number({"SLURM_PROCID"}),
                         number({"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"}),
                         number({"SLURM_LOCALID"}),
                         std::nullopt,
                         number({"SLURM_NODEID"}),
                         number({"SLURM_STEP_NUM_NODES", "SLURM_JOB_NUM_NODES", "SLURM_NNODES"})};
        auto const* const tasks = find({"SLURM_STEP_TASKS_PER_NODE", "SLURM_TASKS_PER_NODE"});
        if (tasks != nullptr && info.node_rank) {
            info.local_size = slurm_tasks_on_node(tasks->second, *info.node_rank);
        }
        return info;
    }

    launch_info ascend() {
        launch_info info{launcher_kind::ascend, number({"RANK_ID"}),
                         number({"RANK_SIZE"}), number({"DEVICE_ID", "ASCEND_DEVICE_ID"}),
                         std::nullopt,          std::nullopt,
                         std::nullopt};
        auto const* const file = find({"RANK_TABLE_FILE", "RANKTABLEFILE"});
        if (file != nullptr && info.rank) {
            try {
                place_by_table(info, load_rank_table(file->second).registry);
            } catch (error const& failure) {
                diagnostics_.push_back({diagnostic_code::bad_variable,
                                        file->first + " cannot be used: " + failure.what()});
            }
        }
        return info;
    }

    /// The local rank is the place among the server's ranks; a physical device id need not be.
    static void place_by_table(launch_info& info, device_registry const& registry) {
        auto const server = registry.get(*info.rank).server;
        info.world_size = info.world_size.value_or(registry.device_count());
        if (!server) {
            return;
        }
        auto neighbours = registry.rank_ids();
        std::erase_if(neighbours, [&](auto rank) { return registry.get(rank).server != server; });
        info.local_rank =
            std::find(neighbours.begin(), neighbours.end(), *info.rank) - neighbours.begin();
        info.local_size = std::ssize(neighbours);
        info.node_rank = server;
        info.num_nodes = static_cast<std::int64_t>(registry.server_count());
    }

    std::optional<std::int64_t> count_nodes(launch_info const& info) {
        if (info.world_size == 1 || (info.world_size && info.world_size == info.local_size)) {
            return 1;
        }
        if (!info.world_size || info.local_size.value_or(0) == 0 ||
            *info.world_size % *info.local_size != 0) {
            return std::nullopt;
        }
        diagnostics_.push_back({diagnostic_code::node_count_assumed,
                                "the launcher gives no node count, so every node is taken to run " +
                                    std::to_string(*info.local_size) +
                                    " processes, as this one does"});
        return *info.world_size / *info.local_size;
    }

    environment const* variables_;
    std::vector<diagnostic> diagnostics_;
};

} // namespace detail

RUNLENS_INLINE launch_info detect_launch(environment const& variables) {
    return detail::launch_reader{variables}.read();
}

} // namespace runlens
