#pragma once

// The shapes of Ascend's rank tables, read into flat records.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/device/device_record.hpp>
#include <runlens/format/detail/binding/scalar_binding.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/scalar_text.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A part of a table, with what a message needs to point at it.
struct table_node {
    node_ref node;
    std::string path;
};

[[noreturn]] inline void throw_malformed(table_node const& at, std::string const& message) {
    throw error{error_code::malformed_entry, message, location_of(at.node.notes, at.path)};
}

/// A member that is null or an empty string counts as missing.
inline std::optional<table_node> optional_member(table_node const& owner, std::string_view key) {
    if (!owner.node.value->is_object()) {
        throw_malformed(owner, "expected a mapping, found " + describe_value(*owner.node.value));
    }
    auto const member = find_member(owner.node, key);
    if (!member || member->value->is_null() || *member->value == "") {
        return std::nullopt;
    }
    return table_node{*member, path_with_key(owner.path, key)};
}

inline table_node required_member(table_node const& owner, std::string_view key) {
    auto member = optional_member(owner, key);
    if (!member) {
        throw_malformed(owner, "the entry has no \"" + std::string{key} + "\" key, or it is empty");
    }
    return std::move(*member);
}

inline std::int64_t id_in(table_node const& at) {
    auto const& value = *at.node.value;
    auto const id = value.is_string() ? parse_integer<std::int32_t>(trim(value.get_string()))
                                      : exact_integer<std::int32_t>(value);
    if (id.value_or(-1) < 0) {
        throw_malformed(at, "expected a whole number from 0, found " + describe_value(value));
    }
    return *id;
}

/// The first of `keys` that the entry has.
inline std::optional<std::string> text_in(table_node const& owner, word_list keys) {
    for (auto const key : keys) {
        if (auto const member = optional_member(owner, key)) {
            if (member->node.value->is_structured()) {
                throw_malformed(*member,
                                "expected text, found " + describe_value(*member->node.value));
            }
            return scalar_text(*member->node.value);
        }
    }
    return std::nullopt;
}

template <class Visit>
void for_each_entry(table_node const& list, Visit visit) {
    if (!list.node.value->is_array()) {
        throw_malformed(list, "expected a list, found " + describe_value(*list.node.value));
    }
    for (std::size_t i = 0; i < child_count(*list.node.value); ++i) {
        visit(table_node{child_at(list.node, i), path_with_index(list.path, i)});
    }
}

struct table_entry {
    device_record record; ///< The server counts from 0 within this table.
    annotation const* place;
};

struct table_entries {
    std::vector<table_entry> devices{};
    std::vector<std::optional<std::string>> server_ids{};
    std::vector<diagnostic> diagnostics{};
};

inline table_entry device_entry(table_node const& device, std::int64_t rank,
                                std::optional<std::int64_t> server,
                                std::optional<std::string> server_ip) {
    return {{.rank_id = rank,
             .server = server,
             .server_ip = std::move(server_ip),
             .device_id = id_in(required_member(device, "device_id")),
             .device_ip = text_in(device, {"device_ip"})},
            device.node.notes};
}

inline std::optional<std::string> server_address(table_node const& server) {
    return text_in(server, {"server_ip", "host_ip", "server_id"});
}

inline void note_ranks_by_order(table_entries& table, table_node const& list, std::int64_t count) {
    if (count > 0) {
        table.diagnostics.push_back(
            {diagnostic_code::rank_assumed,
             located(location_of(list.node.notes, list.path),
                     "a device has no rank_id, and is numbered by its order"),
             count});
    }
}

/// Reads versions 1.0 and 1.2, which list servers and the devices of each.
inline table_entries read_server_list(table_node const& servers) {
    table_entries table;
    for_each_entry(servers, [&](table_node const& server) {
        auto const address = server_address(server);
        for_each_entry(required_member(server, "device"), [&](table_node const& device) {
            table.devices.push_back(device_entry(device, id_in(required_member(device, "rank_id")),
                                                 std::ssize(table.server_ids), address));
        });
        table.server_ids.push_back(text_in(server, {"server_id"}));
    });
    return table;
}

/// Reads version 0.1. An instance is one rank, and instances with one `server_id` share a server.
/// In the form that Kubernetes writes, an instance is a pod with several devices and no ranks.
inline table_entries read_group_list(table_node const& groups) {
    table_entries table;
    std::map<std::optional<std::string>, std::int64_t> servers;
    std::int64_t ranks_by_order = 0;
    for_each_entry(groups, [&](table_node const& group) {
        for_each_entry(required_member(group, "instance_list"), [&](table_node const& instance) {
            auto const id = text_in(instance, {"server_id", "pod_name"});
            auto const [server, is_new] = servers.emplace(id, std::ssize(table.server_ids));
            if (is_new) {
                table.server_ids.push_back(id);
            }
            auto const devices = required_member(instance, "devices");
            for_each_entry(devices, [&, index = server->second](table_node const& device) {
                auto rank = optional_member(device, "rank_id");
                if (!rank && child_count(*devices.node.value) == 1) {
                    rank = optional_member(instance, "rank_id");
                }
                if (!rank) {
                    ++ranks_by_order;
                }
                table.devices.push_back(
                    device_entry(device, rank ? id_in(*rank) : std::ssize(table.devices), index,
                                 server_address(instance)));
            });
        });
    });
    note_ranks_by_order(table, groups, ranks_by_order);
    return table;
}

/// Reads version 2.0, which lists ranks and no servers. A root-info file gives no entry a
/// `rank_id`; one that is missing among others is a fault.
inline table_entries read_rank_list(table_node const& ranks) {
    bool has_ids = false;
    for_each_entry(ranks, [&](table_node const& rank) {
        has_ids = has_ids || optional_member(rank, "rank_id").has_value();
    });
    table_entries table;
    for_each_entry(ranks, [&](table_node const& rank) {
        auto const id =
            has_ids ? id_in(required_member(rank, "rank_id")) : std::ssize(table.devices);
        table.devices.push_back(device_entry(rank, id, std::nullopt, server_address(rank)));
    });
    note_ranks_by_order(table, ranks, has_ids ? 0 : std::ssize(table.devices));
    return table;
}

} // namespace runlens::detail
