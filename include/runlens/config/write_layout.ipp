#pragma once

#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/detail/layout_source.hpp>
#include <runlens/config/layout_keys.hpp>
#include <runlens/config/write_layout.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/to_value.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// With all of its factors given, the global batch size is their product and not a setting.
inline bool has_batch_factors(parallel_layout const& layout) {
    return layout.dp && layout.micro_batch_size && layout.micro_batch_count;
}

/// `before` with the known fields of `wanted`. A world size that comes without dp decides it.
inline parallel_layout overlaid(parallel_layout const& before, parallel_layout const& wanted) {
    auto fields = to_value(before).as_object();
    auto const changes = to_value(wanted).as_object();
    for (auto const& [key, value] : changes) {
        if (!value.is_null()) {
            fields[key] = value;
        }
    }
    auto after = config{fields}.as<parallel_layout>();
    if (wanted.world_size && !wanted.dp) {
        after.dp = exact_quotient(wanted.world_size,
                                  checked_product(checked_product(after.tp, after.pp), after.cp));
    }
    return after;
}

class layout_writer {
public:
    layout_writer(config& settings, layout_dialect const& dialect)
        : config_{&settings}, dialect_{&dialect} {}

    /// Returns the world size that the layout must be read with, where the config cannot hold it.
    degree write(parallel_layout const& asked, degree world_size) {
        using key = layout_key;
        auto const before = stated();
        auto wanted = asked;
        if (has_batch_factors(asked)) {
            wanted.global_batch_size
                .reset(); // The global batch is a product, and is written last if need be.
        }
        if (dialect_->store) {
            dialect_->store(*config_, overlaid(before, asked), wanted);
        }
        // A default may depend on the keys before it, so each is held against the config as it is.
        for (auto const& [name, field] :
             {std::pair{key::tp, &parallel_layout::tp},
              {key::pp, &parallel_layout::pp},
              {key::cp, &parallel_layout::cp},
              {key::ep, &parallel_layout::ep},
              {key::expert_tp, &parallel_layout::expert_tp},
              {key::vpp, &parallel_layout::vpp},
              {key::micro_batch_size, &parallel_layout::micro_batch_size},
              {key::micro_batch_interleave, &parallel_layout::micro_batch_interleave},
              {key::global_batch_size, &parallel_layout::global_batch_size}}) {
            put(name, wanted.*field, stated().*field);
        }
        put(key::sequence_parallel, wanted.sequence_parallel, before.sequence_parallel);
        put(key::pp_before_dp, wanted.pp_before_dp, before.pp_before_dp);
        // A pipeline may keep its count under another key, and the global batch must not change for
        // that.
        auto const counted_by = count_key(*dialect_, stated().pp);
        if (!wanted.micro_batch_count && counted_by != count_key(*dialect_, before.pp)) {
            wanted.micro_batch_count = before.micro_batch_count;
        }
        put(counted_by, wanted.micro_batch_count, stated().micro_batch_count);
        world_size = write_data_parallelism(
            wanted, wanted.world_size && !wanted.dp ? wanted.world_size : world_size);
        write_global_batch(asked, before, world_size);
        return world_size;
    }

private:
    [[nodiscard]] parallel_layout stated() const {
        return stated_layout({*config_, *dialect_}, *dialect_);
    }

    [[nodiscard]] bool holds(layout_key key) const {
        auto const entry = dialect_->paths.find(key);
        return entry != dialect_->paths.end() && !entry->second.empty();
    }

    /// A value that the config already gives is not written, so that defaults add no keys.
    template <class T>
    void put(layout_key key, std::optional<T> const& value, std::optional<T> const& current) {
        if (value && value != current && holds(key)) {
            auto const path =
                stored_path(*config_, *dialect_, key).value_or(dialect_->paths.at(key).front());
            auto const before = *config_;
            if (key == layout_key::vpp && *value == 1 && holds(layout_key::nodes)) {
                // NeMo switches interleaving off with null, not with 1.
                config_->set(path, nullptr);
            } else {
                config_->set(path, *value);
            }
            restore_other_keys(before, path);
        }
    }

    /// YAML's aliases follow an anchor that is set, but another degree must not.
    void restore_other_keys(config const& before, std::string const& changed_path) {
        for (auto const& entry : dialect_->paths) {
            auto const path = stored_path(before, *dialect_, entry.first);
            if (path && path != changed_path && before.at(*path) != config_->at(*path)) {
                config_->set(*path, before.at(*path));
            }
        }
    }

    void put(layout_key key, degree value, degree if_absent, layout_source const& source) {
        put(key, value, source.read(key, if_absent));
    }

    degree write_data_parallelism(parallel_layout const& wanted, degree world_size) {
        layout_source const source{*config_, *dialect_};
        auto const now = stated();
        auto dp = wanted.dp;
        if (dp && !world_size) {
            world_size =
                checked_product(checked_product(dp, now.tp), checked_product(now.pp, now.cp));
        } else if (!dp && wanted.world_size && now.dp) {
            dp = complete_layout(
                     {.tp = now.tp, .pp = now.pp, .cp = now.cp, .world_size = world_size})
                     .dp;
        }

        if (holds(layout_key::dp_replicate)) {
            write_replicas_and_shards(dp, now.dp, wanted.optimizer_shards, source);
        } else {
            put(layout_key::dp, dp, now.dp);
        }
        if (holds(layout_key::nodes) && world_size && (wanted.dp || wanted.world_size)) {
            write_nodes(*world_size, source);
        }
        return world_size;
    }

    /// For dialects in which dp is the product of two keys. If the shards are given and dp is
    /// known, the replicas follow from them; otherwise the replicas stay, and the shards follow.
    void write_replicas_and_shards(degree wanted_dp, degree stated_dp, degree shards,
                                   layout_source const& source) {
        auto total = wanted_dp;
        if (!total && shards) {
            total = stated_dp;
        }
        degree replicas;
        if (!shards || !total) {
            replicas = source.read(layout_key::dp_replicate, 1);
        }
        solve({"dp", &total}, {{"replicas", &replicas}, {"optimizer_shards", &shards}});
        put(layout_key::dp_replicate, replicas, 1, source);
        put(layout_key::dp, shards, {}, source);
    }

    void write_nodes(std::int64_t world_size, layout_source const& source) {
        auto const devices = source.read(layout_key::devices_per_node, {});
        if (devices) {
            degree world = world_size;
            degree per_node = std::min(*devices, world_size);
            degree nodes;
            solve({"world_size", &world}, {{"nodes", &nodes}, {"devices per node", &per_node}});
            put(layout_key::devices_per_node, per_node, devices);
            put(layout_key::nodes, nodes, 1, source);
        }
    }

    /// The global batch follows the micro-batch count where that is fixed; otherwise it stays, and
    /// the count follows it.
    void write_global_batch(parallel_layout const& wanted, parallel_layout const& before,
                            degree world_size) {
        auto now = stated();
        auto const stated_global = now.global_batch_size;
        auto const count =
            wanted.micro_batch_count ? wanted.micro_batch_count : now.micro_batch_count;
        bool const is_implied = count == now.micro_batch_count && !stated_global;
        bool const is_asked_for = wanted.global_batch_size && !has_batch_factors(wanted);
        if (!count || is_implied || is_asked_for) {
            return;
        }
        if (world_size) {
            now.world_size = world_size;
        }
        now.micro_batch_count = count;
        now.global_batch_size.reset();
        // In a DeepSpeed config, only the batch sizes as they were can tell dp.
        if (!now.dp && !now.world_size) {
            now.dp = complete_layout(before).dp;
        }
        put(layout_key::global_batch_size, complete_layout(now).global_batch_size, stated_global);
    }

    config* config_;
    layout_dialect const* dialect_;
};

/// A degree that did not take is an error. The job can run without the other settings.
inline std::vector<diagnostic> check_written(parallel_layout const& wanted,
                                             parallel_layout const& result,
                                             std::string const& dialect) {
    std::vector<diagnostic> diagnostics;
    auto const asked = to_value(wanted).as_object();
    auto const got = to_value(result).as_object();
    bool const has_factors = has_batch_factors(wanted);
    for (auto const& [key, value] : asked) {
        bool const follows =
            (key == "world_size" && wanted.dp) || (key == "global_batch_size" && has_factors);
        if (value.is_null() || follows || value == got.at(key)) {
            continue;
        }
        auto const message = "a config of " + dialect + " cannot hold " + std::string{key} + ' ' +
                             scalar_text(value) +
                             ": no key of that dialect sets it so, and it stays " +
                             (got.at(key).is_null() ? "unknown" : scalar_text(got.at(key)));
        if (!is_any_of(key,
                       {"sequence_parallel", "optimizer_shards", "expert_tp", "pp_before_dp"})) {
            throw_layout(message);
        }
        diagnostics.push_back({diagnostic_code::layout_not_stored, message});
    }
    return diagnostics;
}

/// Where a dialect fixes the micro-batches, another tp or pp on the same devices changes dp and so
/// the global batch. That trains another model, which whoever names only those does not expect.
inline std::optional<diagnostic> check_global_batch(config const& before,
                                                    layout_dialect const& dialect,
                                                    parallel_layout const& wanted,
                                                    degree world_size, degree global_batch) {
    if (wanted.dp || wanted.world_size || wanted.optimizer_shards || wanted.micro_batch_size ||
        wanted.micro_batch_count || wanted.micro_batch_interleave || wanted.global_batch_size) {
        return std::nullopt;
    }
    degree earlier;
    try {
        earlier = layout_in(before, dialect, world_size).global_batch_size;
    } catch (error const&) {
        return std::nullopt; // The change mends a layout that could not run.
    }
    if (!earlier || !global_batch || earlier == global_batch) {
        return std::nullopt;
    }
    return diagnostic{diagnostic_code::global_batch_changed,
                      "the global batch goes from " + std::to_string(*earlier) + " to " +
                          std::to_string(*global_batch) +
                          "; set global_batch_size too, to keep it"};
}

/// `tp` for `TP`, `mp` and `MP`: hyper_parallel's short names, in any case.
inline std::string layout_field_name(std::string_view any_name) {
    auto name = to_lower(trim(any_name));
    for (auto const& [alias, field] : {std::pair{"mp", "tp"},
                                       {"mb", "micro_batch_count"},
                                       {"mbs", "micro_batch_size"},
                                       {"sp", "sequence_parallel"},
                                       {"op", "optimizer_shards"}}) {
        if (name == alias) {
            return field;
        }
    }
    return name;
}

} // namespace detail

RUNLENS_INLINE written_layout write_layout(config& settings, layout_change const& change,
                                           layout_options const& options) {
    static_assert(field_names<layout_change> == field_names<parallel_layout>);
    auto const layout = config{change}.as<parallel_layout>();
    detail::require_positive(layout);
    auto const dialect = detail::required_dialect(settings, options);
    auto changed = settings;
    auto const world_size =
        detail::layout_writer{changed, dialect}.write(layout, options.world_size);
    auto result = detail::layout_in(changed, dialect, world_size);
    if (auto const path = dialect.paths.find(layout_key::optimizer_shards);
        path != dialect.paths.end() && layout.optimizer_shards &&
        layout.optimizer_shards != result.optimizer_shards) {
        changed.set(detail::stored_path(changed, dialect, path->first).value_or(path->second.at(0)),
                    *layout.optimizer_shards);
        result = detail::layout_in(changed, dialect, world_size);
    }

    auto diagnostics = detail::check_written(layout, result, dialect.name);
    if (layout.dp && detail::layout_in(changed, dialect, {}).dp != layout.dp) {
        diagnostics.push_back({diagnostic_code::layout_not_stored,
                               "a config of " + dialect.name +
                                   " does not hold dp; it comes from launching " +
                                   std::to_string(result.world_size.value_or(0)) + " processes"});
    }
    if (auto found = detail::check_global_batch(settings, dialect, layout, options.world_size,
                                                result.global_batch_size)) {
        diagnostics.push_back(std::move(*found));
    }
    settings = std::move(changed);
    return {result, std::move(diagnostics)};
}

RUNLENS_INLINE written_layout change_layout(config& settings,
                                            std::vector<std::string> const& assignments,
                                            layout_options const& options) {
    config fields{layout_change{}};
    for (std::string_view const assignment : assignments) {
        auto const equals = std::min(assignment.find('='), assignment.size());
        fields.apply_override(detail::layout_field_name(assignment.substr(0, equals))
                                  .append(assignment.substr(equals)));
    }
    return write_layout(settings, fields.as<layout_change>(), options);
}

} // namespace runlens
