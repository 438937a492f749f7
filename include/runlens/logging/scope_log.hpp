#pragma once

/// @file
/// Times a trainer's steps and scopes, and writes them as a trace that runlens and Perfetto read.

#include <runlens/core/diagnostic.hpp>
#include <runlens/device/launcher.hpp>
#include <runlens/logging/detail/scope_file.hpp>
#include <runlens/logging/detail/scope_queues.hpp>

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

namespace runlens {

/// Another profiler that is told of each scope, on the scope's own thread: see logging/nvtx.hpp.
struct scope_listener {
    /// Called as a scope starts, unless null. The name lasts only for the call.
    void (*begin)(char const* name) = nullptr;
    /// Called as the scope ends, unless null.
    void (*end)() = nullptr;
};

/// These options name the rank, and bound what timing may cost.
struct scope_log_options {
    /// The rank in the file's name. By default the launcher's, or else 0.
    std::optional<std::int64_t> rank{};
    /// The launcher's counts too, unless `rank` is given; the greater is written.
    std::optional<std::int64_t> world_size{};
    scope_listener listener{}; ///< By default nobody else is told.
    /// How many scopes of one thread may wait to be written, at 128 bytes each. They are written a
    /// hundred times a second, and those beyond this are dropped and counted.
    std::size_t queue_size = 16'384;
    /// Scopes that would take the file past this size are dropped and counted.
    std::uint64_t most_file_bytes = std::uint64_t{1} << 30U;
};

/// Times from its making to its end, which must be on one thread. It cannot be moved.
class [[nodiscard]] timed_scope {
public:
    /// @{
    /// @brief A copy would record the scope twice.
    timed_scope(timed_scope const&) = delete;
    timed_scope& operator=(timed_scope const&) = delete;
    /// @}

    /// Queues the scope for writing, without waiting for the disk.
    ~timed_scope();

private:
    friend class scope_log;

    timed_scope(detail::scope_queues& queues, scope_listener listener, std::string_view name,
                std::optional<std::int64_t> step);

    detail::scope_queues* queues_;
    void (*end_listener_)();
    detail::scope_record record_; // Only as much of its name is set as is used.
};

/// Writes `FOLDER/rank-N.trace.json` from a thread of its own, beside any trace that an earlier run
/// left. Up to 256 threads may time scopes, with no lock. It must outlive its scopes.
class scope_log {
public:
    /// Takes 10 ms. Throws an `error` if the folder cannot be written to; later failures of the
    /// disk never throw or stop the run.
    explicit scope_log(std::filesystem::path const& folder, scope_log_options const& options = {})
        : scope_log{folder, options, detect_launch()} {}

    /// @{
    /// @brief The log's thread and scopes point to it, so it cannot be copied or moved.
    scope_log(scope_log const&) = delete;
    scope_log& operator=(scope_log const&) = delete;
    /// @}

    /// Writes the scopes that are still queued, and completes the file.
    ~scope_log();

    /// `auto const timed = log.scope("forward");` A name is cut at 102 bytes.
    timed_scope scope(std::string_view name) { return {queues_, listener_, name, std::nullopt}; }

    /// A scope that runlens takes for one step of training.
    timed_scope step(std::int64_t number) { return {queues_, listener_, {}, number}; }

    /// Writes the scopes that have ended. False if the disk refused.
    bool flush();

    /// Every failure and every dropped scope so far.
    [[nodiscard]] std::vector<diagnostic> diagnostics() const;

private:
    scope_log(std::filesystem::path const& folder, scope_log_options const& options,
              launch_info const& launch);

    bool write_scopes();

    void write_until_the_end();

    scope_listener listener_;
    detail::scope_queues queues_;
    mutable std::mutex mutex_; // For the rest; a scope never takes it.
    std::condition_variable ending_;
    bool is_ending_ = false;
    detail::scope_file file_;
    std::thread writer_;
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/logging/scope_log.ipp>
#endif
