#pragma once

// Reads what a run was given: its description, its config and its rank table.

#include <runlens/device/rank_table.hpp>
#include <runlens/format/from_value.hpp>
#include <runlens/run/description/detail/storable.hpp>
#include <runlens/run/description/load_description.hpp>
#include <runlens/run/description/redact.hpp>
#include <runlens/run/record/detail/contradictions.hpp>
#include <runlens/run/record/detail/run_reading.hpp>

#include <cstdint>
#include <optional>
#include <utility>

namespace runlens::detail {

inline boost::json::value storable_config(run_reading& run, boost::json::value const& tree) {
    auto stored = redact_tree(tree);
    make_storable(stored, "config", run.folder.diagnostics);
    return stored;
}

inline void add_description(run_reading& run, run_file const& file) {
    auto description = read_description(load_document(run, file));
    run.note(std::exchange(description.diagnostics, {}));
    if (auto const settings = std::exchange(description.config, std::nullopt)) {
        run.record.config = storable_config(run, *settings);
    }
    // Ludwig, and `describe --keep-secrets`, store everything as it was typed.
    run.record.description =
        from_value<run_description>(redact_tree(runlens::to_value(description)));
}

/// wandb's config.yaml has each setting as `{value: ...}`, beside some entries of its own.
inline boost::json::value without_wandb_wrapping(boost::json::value const& tree) {
    if (!tree.is_object() || !tree.get_object().contains("_wandb")) {
        return tree;
    }
    boost::json::object settings;
    for (auto const& member : tree.get_object()) {
        auto const* const entry = member.value().if_object();
        if (!is_any_of(member.key(), {"_wandb", "wandb_version"})) {
            bool const is_wrapped = entry != nullptr && entry->contains("value");
            settings[member.key()] = is_wrapped ? entry->at("value") : member.value();
        }
    }
    return settings;
}

inline void add_config(run_reading& run, run_file const& file) {
    auto const settings = load_document(run, file);
    run.note(settings.diagnostics());
    if (settings.size() == 0) {
        throw error{error_code::wrong_format, "it holds no settings", {.file = file.path.string()}};
    }
    auto stored = storable_config(run, without_wandb_wrapping(settings.value()));
    // Ludwig replaces each `auto` in this file by its choice, which is no contradiction.
    bool const is_filled_in = plain_name(file.path) == "model_hyperparameters.json";
    if (!run.record.config) {
        run.record.config = std::move(stored);
    } else if (!is_filled_in) {
        check_config_file(run.record, config{stored}, file.relative.string());
    }
}

/// Gives the devices of the rank table, if there is one.
inline std::optional<device_registry> read_settings(run_reading& run) {
    read_likeliest(run, file_content::description,
                   [&](run_file const& file) { add_description(run, file); });
    read_likeliest(run, file_content::config, [&](run_file const& file) { add_config(run, file); });
    std::optional<device_registry> registry;
    read_likeliest(run, file_content::rank_table, [&](run_file const& file) {
        auto table = read_rank_table(load_document(run, file));
        run.note(table.diagnostics);
        run.record.rank_table = {table.version,
                                 static_cast<std::int64_t>(table.registry.server_count()),
                                 static_cast<std::int64_t>(table.registry.device_count())};
        registry = std::move(table.registry);
    });
    return registry;
}

} // namespace runlens::detail
