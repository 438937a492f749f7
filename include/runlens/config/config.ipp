#pragma once

#include <runlens/config/config.hpp>
#include <runlens/config/detail/config_text.hpp>
#include <runlens/config/detail/override_value.hpp>
#include <runlens/config/detail/references.hpp>
#include <runlens/config/detail/tree_edits.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/format/detail/source_text.hpp>
#include <runlens/format/detail/yaml/yaml_writer.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE bool config::contains(std::string_view path) const {
    return find_node(root(), detail::parse_key_path(path)).has_value();
}

RUNLENS_INLINE std::vector<std::string> config::keys() const {
    auto const views = detail::keys_of(value());
    return {views.begin(), views.end()};
}

RUNLENS_INLINE std::size_t config::size() const {
    return detail::child_count(value());
}

RUNLENS_INLINE config config::at(std::string_view path) const {
    config part;
    part.state_ = {.tree = copy_of(existing(path)), .path = full_path(path)};
    return part;
}

RUNLENS_INLINE location config::where(std::string_view path) const {
    return location_of(existing(path).notes, full_path(path));
}

RUNLENS_INLINE void config::apply_override(std::string_view assignment) {
    auto [prefix, path, content] = detail::parse_override(assignment);
    if (prefix == "~") {
        remove_by_override(path_text(path), content);
    } else if (prefix.empty()) {
        set_by_override(path, std::move(content.value()));
    } else {
        add_by_override(path, content.value(), prefix == "++");
    }
}

RUNLENS_INLINE void config::erase(std::string_view path) {
    auto const steps = detail::parse_key_path(path);
    if (existing(path).value == &value()) {
        throw error{error_code::invalid_argument, "cannot erase the whole config"};
    }
    erase_node(state_.tree, steps);
    state_.is_ahead_of_source = true;
}

RUNLENS_INLINE void config::merge(config const& overlay) {
    auto merged = *this;
    detail::key_path path;
    plan_merge(root(), overlay.root(), path,
               [&](detail::key_path const& where, detail::node_ref node) {
                   merged.put(where, copy_of(node));
               });
    merged.add_diagnostics(overlay.diagnostics());
    *this = std::move(merged);
}

RUNLENS_INLINE config config::resolved(limits const& bounds) const {
    detail::reference_resolver resolver{root(), bounds};
    config result;
    result.state_ = {.tree = resolver.resolve(),
                     .path = state_.path,
                     .source = state_.source,
                     .is_ahead_of_source = true,
                     .diagnostics = diagnostics()};
    result.add_diagnostics(resolver.diagnostics);
    return result;
}

RUNLENS_INLINE detail::node_ref config::root() const {
    return root_of(state_.tree);
}

RUNLENS_INLINE bool config::equals(config const& other) const {
    return detail::same_value(value(), other.value());
}

RUNLENS_INLINE std::string config::yaml_text() const {
    return write_yaml(root());
}

RUNLENS_INLINE bool config::has_value_at(std::string_view path) const {
    auto const node = find_node(root(), detail::parse_key_path(path));
    return node && !node->value->is_null();
}

RUNLENS_INLINE void config::set_config(std::string_view path, config content) {
    put(detail::parse_key_path(path), std::move(content.state_.tree));
}

RUNLENS_INLINE std::string config::full_path(std::string_view path) const {
    return path_text(detail::parse_key_path(path), state_.path);
}

RUNLENS_INLINE detail::node_ref config::existing(std::string_view path) const {
    auto const steps = detail::parse_key_path(path);
    auto const reached = walk(root(), steps);
    if (reached.steps < steps.size()) {
        throw error{error_code::missing_key, explain_missing(reached, steps),
                    location_of(reached.node.notes, full_path(path))};
    }
    return reached.node;
}

RUNLENS_INLINE void config::add_diagnostics(std::vector<diagnostic> const& more) {
    state_.diagnostics.insert(state_.diagnostics.end(), more.begin(), more.end());
}

RUNLENS_INLINE void config::set_by_override(detail::key_path const& path,
                                            detail::document content) {
    auto const reached = walk(root(), path);
    auto const gap = reached.steps < path.size() && reached.node.value->is_object()
                         ? explain_missing(reached, path)
                         : "";
    put(path, std::move(content), detail::coverage::part);
    if (!gap.empty()) {
        state_.diagnostics.push_back(
            {diagnostic_code::key_added,
             "the override added " + path_text(path) + ", as there was " + gap});
    }
}

RUNLENS_INLINE void config::add_by_override(detail::key_path path, detail::document const& content,
                                            bool may_change) {
    auto const old = find_node(root(), path);
    if (!old || old->value->is_null()) {
        put(path, content, detail::coverage::part);
        return;
    }
    if (!may_change && !content.value.is_structured()) {
        throw error{error_code::invalid_argument,
                    "+ adds a key, but this one is already " + detail::describe_value(*old->value) +
                        "; use ++, or no +, to change it",
                    where(path_text(path))};
    }
    auto merged = *this;
    plan_merge(*old, root_of(content), path,
               [&](detail::key_path const& place, detail::node_ref node) {
                   merged.put(place, copy_of(node));
               });
    *this = std::move(merged);
}

RUNLENS_INLINE void config::remove_by_override(std::string const& path,
                                               std::optional<detail::document> const& value) {
    auto const& old = *existing(path).value;
    if (value && !value->value.is_null() && !detail::same_value(old, value->value)) {
        throw error{error_code::invalid_argument,
                    "~ removes the key only if it is " + detail::describe_value(value->value) +
                        ", but it is " + detail::describe_value(old),
                    where(path)};
    }
    erase(path);
}

RUNLENS_INLINE void config::put(detail::key_path const& path, detail::document content,
                                detail::coverage made_as) {
    detail::check_nesting(path.size(), {}, {});
    state_ = detail::with_node(state_, path, std::move(content), made_as);
}

} // namespace runlens
