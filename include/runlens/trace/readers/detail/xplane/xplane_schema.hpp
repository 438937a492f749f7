#pragma once

// The messages of an XSpace (`*.xplane.pb`), the profile that JAX and TensorFlow write. Everything
// here refers to the file's bytes.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/protobuf.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

struct xplane_stat {
    std::string_view name{};
    std::string_view text{};
    std::optional<std::int64_t> integer{};
    std::optional<double> real{}; ///< Set for integers too.
};

using xplane_stats = std::vector<xplane_stat>;

inline xplane_stat stat_named(xplane_stats const& stats, std::string_view name) {
    auto const found = std::find_if(stats.begin(), stats.end(),
                                    [&](auto const& stat) { return stat.name == name; });
    return found == stats.end() ? xplane_stat{} : *found;
}

struct xplane_event_type {
    std::string_view name{};
    std::string_view display_name{};
    xplane_stats stats{};
};

struct xplane_event {
    xplane_event_type const* type = nullptr; ///< Null if the plane does not define it.
    std::int64_t offset_ps = 0;
    std::int64_t duration_ps = 0;
    bool is_aggregate = false; ///< A count of occurrences, with no time.
    xplane_stats stats{};      ///< The event's own, then those of its type.
};

/// Names come after the lines that use them, so a plane's are read first.
class xplane {
public:
    explicit xplane(std::string_view bytes) : name{bytes_in(bytes, 2)} {
        for_each_bytes(bytes, 5, [&](auto entry) {
            stat_names_[integer_in(entry, 1)] = bytes_in(bytes_in(entry, 2), 2);
        });
        for_each_bytes(bytes, 4, [&](auto entry) {
            auto const type = bytes_in(entry, 2);
            event_types_[integer_in(entry, 1)] = {bytes_in(type, 2), bytes_in(type, 4),
                                                  stats_in(type, 5)};
        });
        for_each_bytes(bytes, 3, [&](auto line) { lines.push_back(line); });
        stats = stats_in(bytes, 6);
    }

    std::string_view name;
    std::vector<std::string_view> lines;
    xplane_stats stats;

    void read_event(std::string_view bytes, xplane_event& event) const {
        event = {.stats = std::move(event.stats)};
        event.stats.clear();
        std::int64_t type_id = 0;
        for (auto message = message_in(bytes); message.next();) {
            switch (message.tag_and_type()) {
            case varint_field(1):
                type_id = message.get_int64();
                break;
            case varint_field(2):
                event.offset_ps = message.get_int64();
                break;
            case varint_field(3):
                event.duration_ps = message.get_int64();
                break;
            case bytes_field(4):
                event.stats.push_back(read_stat(take_bytes(message)));
                break;
            default:
                event.is_aggregate = event.is_aggregate || message.tag() == 5;
                message.skip();
            }
        }
        if (auto const type = event_types_.find(type_id); type != event_types_.end()) {
            event.type = &type->second;
            event.stats.insert(event.stats.end(), type->second.stats.begin(),
                               type->second.stats.end());
        }
    }

private:
    [[nodiscard]] std::string_view stat_name(std::int64_t id) const {
        auto const entry = stat_names_.find(id);
        return entry == stat_names_.end() ? std::string_view{} : entry->second;
    }

    [[nodiscard]] xplane_stat read_stat(std::string_view bytes) const {
        xplane_stat stat{.name = stat_name(integer_in(bytes, 1))};
        for (auto message = message_in(bytes); message.next();) {
            switch (message.tag_and_type()) {
            case double_field(2):
                stat.real = message.get_double();
                break;
            case varint_field(3):
            case varint_field(4):
                stat.integer = message.get_int64();
                stat.real = static_cast<double>(*stat.integer);
                break;
            case bytes_field(5):
                stat.text = take_bytes(message);
                break;
            case varint_field(7): // A string that is stored once, as the name of a stat.
                stat.text = stat_name(message.get_int64());
                break;
            default:
                message.skip();
            }
        }
        return stat;
    }

    [[nodiscard]] xplane_stats stats_in(std::string_view owner, std::uint32_t field) const {
        xplane_stats found;
        for_each_bytes(owner, field, [&](auto stat) { found.push_back(read_stat(stat)); });
        return found;
    }

    boost::unordered_flat_map<std::int64_t, std::string_view> stat_names_;
    boost::unordered_flat_map<std::int64_t, xplane_event_type> event_types_;
};

} // namespace runlens::detail
