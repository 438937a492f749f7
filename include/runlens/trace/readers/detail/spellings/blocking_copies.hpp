#pragma once

// Which copies and sets block the host, by "API synchronization behavior" in the manual of CUDA's
// runtime. HIP follows it. The call's name tells only half, and its device event the rest.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/trace.hpp>

#include <string_view>

namespace runlens::detail {

enum class copy_wait {
    as_named, ///< The event's name does not tell.
    none,
    for_stream, ///< The call then stages the bytes, and may return before their transfer.
    for_transfer,
};

/// `work` is such as `Memcpy HtoD (Pageable -> Device)` or `Memset (Pinned)`.
inline copy_wait wait_for_copy(std::string_view call, std::string_view work) {
    bool const is_async = contains(call, "Async");
    if (work.starts_with("Memset")) {
        bool const is_hosts = contains_any_of(work, {"Pinned", "Managed"});
        return is_hosts && !is_async ? copy_wait::for_transfer : copy_wait::none;
    }
    if (contains(work, "HtoH") || contains(work, "-> Pageable")) {
        return copy_wait::for_transfer;
    }
    if (contains(work, "(Pageable ->")) {
        return copy_wait::for_stream;
    }
    bool const stays_on_devices = contains_any_of(work, {"DtoD", "PtoP", "DtoA", "AtoD", "AtoA"});
    return stays_on_devices && !contains(work, "Managed") ? copy_wait::none : copy_wait::as_named;
}

/// The launches must have been linked. A graph's launch never waits for the copies in it.
inline void mark_blocking_copies(trace& source) {
    for (auto const& work : source.device_events) {
        if (source.events.kind[work.row] != event_kind::copy ||
            work.launch >= source.roles.size()) {
            continue;
        }
        auto const call = name_at(source, work.launch);
        if (!contains_any_of(call, {"Memcpy", "Memset"})) {
            continue;
        }
        auto& roles = source.roles[work.launch];
        switch (wait_for_copy(call, name_at(source, work.row))) {
        case copy_wait::none:
            roles.remove(event_role::synchronizing_call);
            break;
        case copy_wait::for_stream:
            roles.add(event_role::staging_call);
            break;
        case copy_wait::for_transfer:
            roles.add(event_role::synchronizing_call);
            break;
        case copy_wait::as_named:
            break;
        }
    }
}

} // namespace runlens::detail
