#pragma once

/// @file
/// Writes a parallel layout into a framework's config: hyper_parallel's `set_par`.

#include <runlens/config/config.hpp>
#include <runlens/config/parallel_layout.hpp>
#include <runlens/config/read_layout.hpp>
#include <runlens/core/diagnostic.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// The parts of a layout that are to change. An empty field keeps its value, or follows from the
/// others.
struct layout_change {
    std::optional<std::int64_t> dp{};                     ///< See `parallel_layout`.
    std::optional<std::int64_t> tp{};                     ///< See `parallel_layout`.
    std::optional<std::int64_t> pp{};                     ///< See `parallel_layout`.
    std::optional<std::int64_t> cp{};                     ///< See `parallel_layout`.
    std::optional<std::int64_t> ep{};                     ///< See `parallel_layout`.
    std::optional<std::int64_t> vpp{};                    ///< See `parallel_layout`.
    std::optional<std::int64_t> micro_batch_count{};      ///< See `parallel_layout`.
    std::optional<std::int64_t> micro_batch_size{};       ///< See `parallel_layout`.
    std::optional<std::int64_t> micro_batch_interleave{}; ///< See `parallel_layout`.
    std::optional<bool> sequence_parallel{};              ///< See `parallel_layout`.
    std::optional<std::int64_t> optimizer_shards{};       ///< See `parallel_layout`.
    std::optional<std::int64_t> world_size{};             ///< See `parallel_layout`.
    std::optional<std::int64_t> global_batch_size{};      ///< See `parallel_layout`.
    std::optional<std::int64_t> expert_tp{};              ///< See `parallel_layout`.
    std::optional<bool> pp_before_dp{};                   ///< See `parallel_layout`.
};

/// What came of writing a layout.
struct written_layout {
    parallel_layout layout{}; ///< As the config now reads.
    /// The settings that the config could not hold.
    std::vector<diagnostic> diagnostics{};
};

/// Writes the fields that `change` gives, as in `{.dp = 8}`; the rest stay or follow. `world_size`
/// and `global_batch_size` count only where their factors are not all given. Throws, leaving the
/// config as it was, if the result could not run or the config cannot hold it.
written_layout write_layout(config& settings, layout_change const& change,
                            layout_options const& options = {});

/// Writes a whole layout, such as `read_layout` gives, with its degrees of 1. It is a template so
/// that a list in braces is always a `layout_change`.
template <std::same_as<parallel_layout> Layout>
written_layout write_layout(config& settings, Layout const& layout,
                            layout_options const& options = {}) {
    return write_layout(settings, config{layout}.as<layout_change>(), options);
}

/// As `write_layout`, for only the fields named, each as `NAME=VALUE`. A name is a field of
/// `parallel_layout`, or one of MP, MB, MBS, SP and OP, in any case.
written_layout change_layout(config& settings, std::vector<std::string> const& assignments,
                             layout_options const& options = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/write_layout.ipp>
#endif
