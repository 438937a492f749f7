#pragma once

// Reads the keys that a dialect names out of a config.

#include <runlens/config/config.hpp>
#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/detail/layout_settings.hpp>
#include <runlens/config/layout_keys.hpp>
#include <runlens/config/parallel_layout.hpp>
#include <runlens/core/error.hpp>

#include <boost/json/value.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace runlens::detail {

inline std::optional<std::string> stored_path(config const& settings, layout_dialect const& dialect,
                                              layout_key key) {
    auto const entry = dialect.paths.find(key);
    return entry == dialect.paths.end() ? std::nullopt : first_present(settings, entry->second);
}

/// Reads the parts of a layout, with references resolved.
class layout_source {
public:
    layout_source(config const& settings, layout_dialect const& dialect)
        : config_{settings.resolved()}, dialect_{&dialect} {}

    [[nodiscard]] config const& settings() const { return config_; }

    /// Null if the config lacks it.
    [[nodiscard]] boost::json::value raw(layout_key key) const {
        auto const path = stored_path(config_, *dialect_, key);
        return path ? raw_setting(config_, *path) : boost::json::value();
    }

    template <class T = std::int64_t>
    [[nodiscard]] std::optional<T> read(layout_key key,
                                        std::optional<std::type_identity_t<T>> if_absent) const {
        auto const value = raw(key);
        if (value.is_null()) {
            return if_absent;
        }
        // Lightning also takes a list of device ids in place of their count.
        if (key == layout_key::devices_per_node && value.is_array()) {
            return static_cast<T>(value.get_array().size());
        }
        return setting_at<T>(config_, stored_path(config_, *dialect_, key).value(), if_absent);
    }

private:
    config config_;
    layout_dialect const* dialect_;
};

/// The key that holds the micro-batch count.
inline layout_key count_key(layout_dialect const& dialect, degree pp) {
    return pp == 1 && dialect.paths.contains(layout_key::accumulation_steps)
               ? layout_key::accumulation_steps
               : layout_key::micro_batch_count;
}

/// What the config says, before any arithmetic.
inline parallel_layout stated_layout(layout_source const& source, layout_dialect const& dialect) {
    using key = layout_key;
    parallel_layout layout{
        .dp = checked_product(source.read(key::dp, {}), source.read(key::dp_replicate, 1)),
        .tp = source.read(key::tp, 1),
        .pp = source.read(key::pp, 1),
        .cp = source.read(key::cp, 1),
        .ep = source.read(key::ep, 1),
        .vpp = source.read(key::vpp, 1),
        .micro_batch_size = source.read(key::micro_batch_size, {}),
        .micro_batch_interleave = source.read(key::micro_batch_interleave, 1),
        .sequence_parallel = source.read<bool>(key::sequence_parallel, false),
        .optimizer_shards = source.read(key::optimizer_shards, {}),
        .world_size =
            checked_product(source.read(key::nodes, 1), source.read(key::devices_per_node, {})),
        .global_batch_size = source.read(key::global_batch_size, {}),
        .expert_tp = source.read(key::expert_tp, {}),
        .pp_before_dp = source.read<bool>(key::pp_before_dp, false),
    };
    // With no global batch to derive it from, there is no accumulation.
    auto const global = source.raw(key::global_batch_size);
    layout.micro_batch_count = source.read(
        count_key(dialect, layout.pp), global.is_null() || global == -1 ? degree{1} : std::nullopt);
    if (dialect.interpret) {
        dialect.interpret(source.settings(), layout);
    }
    return layout;
}

inline parallel_layout layout_in(config const& settings, layout_dialect const& dialect,
                                 degree world_size) {
    layout_source const source{settings, dialect};
    try {
        auto layout = stated_layout(source, dialect);
        if (world_size && layout.world_size && world_size != layout.world_size) {
            throw_layout(
                "world_size " + std::to_string(*world_size) +
                " is not the config's nodes x devices = " + std::to_string(*layout.world_size));
        }
        if (world_size) {
            layout.world_size = world_size;
        }
        layout = complete_layout(layout);
        if (dialect.paths.contains(layout_key::dp_replicate)) {
            auto replicas = source.read(layout_key::dp_replicate, 1);
            require_positive({.dp = replicas});
            solve({"dp", &layout.dp},
                  {{"replicas", &replicas}, {"shards", &layout.optimizer_shards}});
        }
        if (dialect.refine) {
            dialect.refine(source.settings(), layout);
        }
        return layout;
    } catch (error const& failure) {
        if (failure.code() != error_code::invalid_layout) {
            throw;
        }
        throw error{failure.code(), failure.what(), {.file = settings.where().file}};
    }
}

} // namespace runlens::detail
