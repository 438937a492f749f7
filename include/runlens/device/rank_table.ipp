#pragma once

#include <runlens/config/detail/config_state.hpp>
#include <runlens/config/detail/json_config.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/redacted_string.hpp>
#include <runlens/device/detail/table_entries.hpp>
#include <runlens/device/device_record.hpp>
#include <runlens/device/rank_table.hpp>
#include <runlens/format/detail/document.hpp>

#include <arpa/inet.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline void require_ready(table_node const& root) {
    auto const status = to_lower(trim(text_in(root, {"status"}).value_or("completed")));
    if (status != "completed") {
        throw error{error_code::not_ready,
                    "the rank table is not ready: its status is '" + status +
                        "'; read it again once that is 'completed'",
                    location_of(root.node.notes, root.path)};
    }
}

/// The shape decides, because files of version 0.1 often state none, or 1.0.
inline std::pair<std::string, table_entries> read_any_version(table_node const& root) {
    auto const stated = text_in(root, {"version"});
    if (stated && !is_any_of(*stated, {"0.1", "1", "1.0", "1.2", "2", "2.0"})) {
        throw error{error_code::unsupported,
                    "rank table version " + *stated +
                        " is not supported; 0.1, 1.0, 1.2 and 2.0 are",
                    location_of(root.node.notes, root.path)};
    }
    if (auto const servers = optional_member(root, "server_list")) {
        return {stated.value_or("1.0"), read_server_list(*servers)};
    }
    if (auto const groups = optional_member(root, "group_list")) {
        return {stated.value_or("0.1"), read_group_list(*groups)};
    }
    if (auto const ranks = optional_member(root, "rank_list")) {
        return {stated.value_or("2.0"), read_rank_list(*ranks)};
    }
    throw error{error_code::wrong_format,
                "not a rank table: it has no server_list, group_list or rank_list",
                location_of(root.node.notes, root.path)};
}

inline void check_stated_count(table_node const& root, std::string_view key, std::size_t found,
                               std::vector<diagnostic>& diagnostics) {
    auto const stated = text_in(root, {key});
    if (stated && parse_integer<std::size_t>(trim(*stated)) != found) {
        auto const member = required_member(root, key);
        diagnostics.push_back(
            {diagnostic_code::count_mismatch,
             located(location_of(member.node.notes, member.path),
                     "it says " + *stated + ", but the table lists " + std::to_string(found))});
    }
}

} // namespace detail

RUNLENS_INLINE rank_table read_rank_table(config const& table) {
    auto const& state = detail::config_access::state(table);
    detail::table_node const root{root_of(state.tree), state.path};
    require_ready(root);
    auto [version, entries] = read_any_version(root);
    // The entries' diagnostics name their place, but the registry's own know of no file.
    auto const with_place = entries.diagnostics;
    rank_table result{std::move(version), device_registry{std::move(entries)}, table.diagnostics()};

    auto const file = table.where().file;
    for (auto found : result.registry.diagnostics()) {
        if (std::find(with_place.begin(), with_place.end(), found) == with_place.end()) {
            found.message = located({.file = file}, found.message);
        }
        result.diagnostics.push_back(std::move(found));
    }
    check_stated_count(root, "server_count", result.registry.server_count(), result.diagnostics);
    check_stated_count(root, "rank_count", result.registry.device_count(), result.diagnostics);
    if (result.registry.device_count() == 0) {
        result.diagnostics.push_back(
            {diagnostic_code::no_devices, located({.file = file}, "the table lists no device")});
    }
    return result;
}

RUNLENS_INLINE rank_table load_rank_table(std::filesystem::path const& path, limits const& bounds) {
    return read_rank_table(detail::load_json(path, bounds));
}

RUNLENS_INLINE std::vector<diagnostic> check_addresses(device_registry const& registry) {
    std::vector<diagnostic> found;
    for (auto const& device : registry.all()) {
        in6_addr parsed{};
        if (device.device_ip && ::inet_pton(AF_INET, device.device_ip->c_str(), &parsed) != 1 &&
            ::inet_pton(AF_INET6, device.device_ip->c_str(), &parsed) != 1) {
            found.push_back({diagnostic_code::bad_address,
                             "rank " + std::to_string(device.rank_id) + " on server " +
                                 device.server_ip.value_or("?") + ": device_ip '" +
                                 *device.device_ip + "' is no IP address"});
        }
    }
    return found;
}

} // namespace runlens
