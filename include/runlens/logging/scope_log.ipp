#pragma once

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/logging/detail/tick_clock.hpp>
#include <runlens/logging/scope_log.hpp>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

RUNLENS_INLINE timed_scope::~timed_scope() {
    queues_->push(record_, detail::read_ticks());
    if (end_listener_ != nullptr) {
        end_listener_();
    }
}

RUNLENS_INLINE timed_scope::timed_scope(detail::scope_queues& queues, scope_listener listener,
                                        std::string_view name, std::optional<std::int64_t> step)
    : queues_{&queues}, end_listener_{listener.end} {
    record_.step = step.value_or(0);
    record_.is_step = step.has_value();
    record_.name_size =
        static_cast<std::uint8_t>(name.copy(record_.name.data(), record_.name.size()));
    if (listener.begin != nullptr) {
        listener.begin((step ? detail::step_name(*step) : std::string{name}).c_str());
    }
    record_.start = detail::read_ticks();
}

RUNLENS_INLINE scope_log::~scope_log() {
    {
        std::scoped_lock const lock{mutex_};
        is_ending_ = true;
    }
    ending_.notify_one();
    writer_.join();
}

RUNLENS_INLINE bool scope_log::flush() {
    std::scoped_lock const lock{mutex_};
    return write_scopes();
}

RUNLENS_INLINE std::vector<diagnostic> scope_log::diagnostics() const {
    std::scoped_lock const lock{mutex_};
    std::vector<diagnostic> found;
    file_.report(found);
    if (auto const dropped = queues_.dropped(); dropped > 0) {
        found.push_back({diagnostic_code::scopes_dropped,
                         "a scope was left out, as scopes came faster than they were written; "
                         "time fewer, or raise queue_size",
                         dropped});
    }
    return found;
}

RUNLENS_INLINE scope_log::scope_log(std::filesystem::path const& folder,
                                    scope_log_options const& options, launch_info const& launch)
    : listener_{options.listener}, queues_{std::max<std::size_t>(options.queue_size, 1)},
      file_{folder, options.rank.value_or(launch.rank.value_or(0)),
            options.rank ? options.world_size : std::max(options.world_size, launch.world_size),
            options.most_file_bytes},
      writer_{[this] { write_until_the_end(); }} {}

RUNLENS_INLINE bool scope_log::write_scopes() {
    queues_.take_all([&](std::size_t thread, auto const& record) { file_.add(thread, record); });
    return file_.flush();
}

RUNLENS_INLINE void scope_log::write_until_the_end() {
    constexpr std::chrono::milliseconds pause{10};
    std::unique_lock lock{mutex_};
    while (!ending_.wait_for(lock, pause, [&] { return is_ending_; })) {
        write_scopes();
    }
    write_scopes();
    file_.finish(queues_.dropped());
}

} // namespace runlens
