#pragma once

// The text that a config was read from. It is brought up to date when the config is written.

#include <runlens/config/detail/config_state.hpp>
#include <runlens/config/detail/tree_edits.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/editing/edit_plan.hpp>
#include <runlens/format/detail/key_path.hpp>
#include <runlens/format/file_format.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

struct config_text {
    file_format format;
    /// A pointer, so that `config` needs no parser and is the same class in every build.
    edit_round (*plan_edits)(std::string_view text, std::size_t document, limits const& bounds,
                             edit_goal const& goal);
    std::string text; ///< The whole file, with any other documents.
    limits bounds;
    std::size_t document = 0;
    bool has_aliases = false;
};

struct edited_text {
    config_text source;
    edit_round read;
};

/// The text, edited until it reads as the goal; or nothing, if it does not come to that.
inline std::optional<edited_text> edit_text(config_text source, edit_goal goal) {
    constexpr int most_rounds = 12;
    try {
        for (int round = 0; round < most_rounds; ++round) {
            goal.is_first_round = round == 0;
            auto read = source.plan_edits(source.text, source.document, source.bounds, goal);
            if (read.edits.empty()) {
                return edited_text{std::move(source), std::move(read)};
            }
            source.text = apply_edits(source.text, std::move(read.edits));
        }
    } catch (error const&) {
        return std::nullopt; // An edit broke the syntax, or could not be spelled.
    }
    return std::nullopt;
}

/// Edits the text now and reads the tree from it, so that aliases follow what was set at `focus`.
inline void update_source(config_state& state, key_path_view focus) {
    if (auto edited = edit_text(*state.source, {root_of(state.tree), focus})) {
        auto& tree = edited->read.tree;
        // Lines still refer to the file on disk, not to the edited text.
        copy_places({&tree.value, &tree.notes}, root_of(state.tree));
        state.tree = std::move(tree);
        state.source = std::make_shared<config_text const>(std::move(edited->source));
        state.is_ahead_of_source = false;
    }
}

inline config_state with_node(config_state state, key_path_view path, document content,
                              coverage made_as) {
    bool const has_aliases = state.source && state.source->has_aliases;
    if (has_aliases && state.is_ahead_of_source) {
        update_source(state, {});
    }
    bool const aliases_follow = has_aliases && !state.is_ahead_of_source;
    set_node(state.tree, path, std::move(content), made_as);
    state.is_ahead_of_source = true;
    if (aliases_follow) {
        update_source(state, path);
    }
    return state;
}

} // namespace runlens::detail
