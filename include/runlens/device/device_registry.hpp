#pragma once

/// @file
/// Which card on which server each rank is.

#include <runlens/config/config.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/device/detail/table_entries.hpp>
#include <runlens/device/device_record.hpp>
#include <runlens/format/representation.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace runlens {

/// A call that throws leaves the registry as it was.
class device_registry {
public:
    /// Starts with no servers; `put` adds them.
    device_registry() = default;

    /// @private
    explicit device_registry(detail::table_entries entries);

    /// Adds the servers of a rank table's `server_list`, after those already put. Ids may be
    /// strings or numbers.
    void put(config const& server_list);

    /// There is one device for each rank.
    [[nodiscard]] std::size_t device_count() const { return by_rank_.size(); }

    /// The number of servers; 0 for a 2.0 table, which lists none.
    [[nodiscard]] std::size_t server_count() const { return server_count_; }

    /// The ranks are in ascending order.
    [[nodiscard]] std::vector<std::int64_t> rank_ids() const;

    /// Throws an `error` with the code `unknown_rank` if no device has the rank.
    [[nodiscard]] device_record const& get(std::int64_t rank) const;

    /// Gives the records in the order asked for. An unknown rank is an error.
    [[nodiscard]] std::vector<device_record> select(std::vector<std::int64_t> const& ranks) const;

    /// Every record, in the order of the ranks.
    [[nodiscard]] std::vector<device_record> all() const { return select(rank_ids()); }

    /// Is the inverse of `rank_of`. An unknown rank is an error.
    [[nodiscard]] device_key device_of(std::int64_t rank) const {
        return {get(rank).server, get(rank).device_id};
    }

    /// Without a server, the id must be on one server only; the error lists the candidates.
    [[nodiscard]] std::int64_t rank_of(device_key const& device) const;

    /// The id must be on one server only.
    [[nodiscard]] std::int64_t rank_of(std::int64_t device_id) const {
        return rank_of(device_key{.device_id = device_id});
    }

    /// Sets each device's `total_step_num`. An empty registry takes one device as rank 0.
    void record_steps(std::map<device_key, std::int64_t> const& steps);

    /// Does so for one device, whose id must be on one server only.
    void record_steps(std::int64_t device_id, std::int64_t steps) {
        record_steps({{device_key{.device_id = device_id}, steps}});
    }

    /// Sets each rank's graph names.
    void record_graph_names(std::map<std::int64_t, std::vector<std::string>> const& names);

    /// Repeated server ids, and gaps in the ranks.
    [[nodiscard]] std::vector<diagnostic> diagnostics() const;

private:
    struct device_index_entry {
        std::int64_t id;
        std::optional<std::int64_t> server;
        std::int64_t rank;

        friend auto operator<=>(device_index_entry const&, device_index_entry const&) = default;
    };

    static std::string on_server(std::optional<std::int64_t> server) {
        return server ? " on server " + std::to_string(*server) : "";
    }

    static std::string name_of(device_key const& device) {
        return "device " + std::to_string(device.device_id) + on_server(device.server);
    }

    void add(detail::table_entries entries);

    void insert(detail::table_entry entry);

    std::map<std::int64_t, device_record> by_rank_;
    std::set<device_index_entry> by_device_;
    std::set<std::string> server_ids_;
    std::size_t server_count_ = 0;
    std::vector<diagnostic> diagnostics_;
};

/// A registry is written as the list of its devices.
template <>
struct representation<device_registry> {
    /// The records are in the order of the ranks.
    static std::vector<device_record> to(device_registry const& registry) { return registry.all(); }
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/device/device_registry.ipp>
#endif
