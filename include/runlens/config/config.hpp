#pragma once

/// @file
/// The config tree. config/load.hpp reads one, and config/save.hpp writes one.

#include <runlens/config/detail/config_state.hpp>
#include <runlens/config/detail/override_value.hpp>
#include <runlens/config/detail/references.hpp>
#include <runlens/config/detail/tree_edits.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/binding.hpp>
#include <runlens/format/detail/binding/binder.hpp>
#include <runlens/format/detail/yaml/yaml_writer.hpp>
#include <runlens/format/representation.hpp>
#include <runlens/format/to_value.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {
struct config_access;
}

/// Nested settings that keep their key order and remember their files and lines. Copies are deep,
/// and a call that throws leaves the config as it was.
///
/// A path is `model.layers[2].dim`; a key with dots goes in quotes: `tags."a.b"`.
class config {
public:
    /// Makes an empty mapping.
    config() = default;

    /// From a struct, a Boost.JSON value, or anything else that `to_value` takes.
    template <class T>
    explicit config(T const& object) : state_{.tree = {runlens::to_value(object)}} {}

    /// Gives the tree without its files and lines. It is valid until the config changes.
    [[nodiscard]] boost::json::value const& value() const { return state_.tree.value; }

    /// What was odd in the file, in overrides and in references.
    [[nodiscard]] std::vector<diagnostic> const& diagnostics() const { return state_.diagnostics; }

    /// A key whose value is null counts as present. A malformed path is an error.
    [[nodiscard]] bool contains(std::string_view path) const {
        return find_node(root(), detail::parse_key_path(path)).has_value();
    }

    /// The keys of a mapping, in order.
    [[nodiscard]] std::vector<std::string> keys() const {
        auto const views = detail::keys_of(value());
        return {views.begin(), views.end()};
    }

    /// The number of members or items.
    [[nodiscard]] std::size_t size() const { return detail::child_count(value()); }

    /// A copy of a part. A missing key is an error that suggests the nearest one.
    [[nodiscard]] config at(std::string_view path) const {
        config part;
        part.state_ = {.tree = copy_of(existing(path)), .path = full_path(path)};
        return part;
    }

    /// Gives the file and line of a key, or by default of the whole. A missing key is an error.
    [[nodiscard]] location where(std::string_view path = {}) const {
        return location_of(existing(path).notes, full_path(path));
    }

    /// Binds the whole config; see `from_value`.
    template <class T>
    [[nodiscard]] T as(bind_options options = {}) const {
        return get<T>({}, options);
    }

    /// Binds the part at `path`. A missing key is an error that suggests the nearest one.
    template <class T>
    [[nodiscard]] T get(std::string_view path, bind_options options = {}) const {
        return detail::binder{options}.bind<T>(existing(path), full_path(path));
    }

    /// `fallback` if the key is missing or null. A value of the wrong type is still an error.
    template <class T>
    [[nodiscard]] T get_or(std::string_view path, T fallback) const {
        auto const node = find_node(root(), detail::parse_key_path(path));
        return node && !node->value->is_null() ? get<T>(path) : std::move(fallback);
    }

    /// Gives a `std::string` where the fallback is a string literal.
    [[nodiscard]] std::string get_or(std::string_view path, char const* fallback) const {
        return get_or<std::string>(path, fallback);
    }

    /// Sets a value, making the mappings on the way. The aliases of a YAML anchor that is set
    /// follow it.
    template <class T>
    void set(std::string_view path, T const& object) {
        put(detail::parse_key_path(path), config{object}.state_.tree);
    }

    /// Sets `KEY=VALUE`, where VALUE is typed as in YAML. A new key gets a diagnostic, as it may be
    /// a slip. An item of a list or a map that the config lacks is set on top of a struct's
    /// default.
    ///
    /// As in Hydra, `+KEY=VALUE` adds a key that has no value yet, `++KEY=VALUE` adds or changes
    /// one, and both merge a mapping. `~KEY` removes a key, and `~KEY=VALUE` one with that value.
    void apply_override(std::string_view assignment) {
        auto [prefix, path, content] = detail::parse_override(assignment);
        if (prefix == "~") {
            remove_by_override(path_text(path), content);
        } else if (prefix.empty()) {
            set_by_override(path, std::move(content.value()));
        } else {
            add_by_override(path, content.value(), prefix == "++");
        }
    }

    /// Removes a key or an item. What a YAML alias took from it stays.
    void erase(std::string_view path) {
        auto const steps = detail::parse_key_path(path);
        if (existing(path).value == &value()) {
            throw error{error_code::invalid_argument, "cannot erase the whole config"};
        }
        erase_node(state_.tree, steps);
        state_.is_ahead_of_source = true;
    }

    /// Deep merge: mappings merge key by key, and anything else in `overlay` replaces.
    void merge(config const& overlay) {
        auto merged = *this;
        detail::key_path path;
        plan_merge(root(), overlay.root(), path,
                   [&](detail::key_path const& where, detail::node_ref node) {
                       merged.put(where, copy_of(node));
                   });
        merged.add_diagnostics(overlay.diagnostics());
        *this = std::move(merged);
    }

    /// A copy with each `${a.b}` (or `${.sibling}`) replaced. A cycle is an error; a reference that
    /// leads nowhere, or to a resolver such as `${oc.env:X}`, stays as text with a diagnostic.
    [[nodiscard]] config resolved(limits const& bounds = {}) const {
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

    /// Key order does not matter, and 1 equals 1.0.
    friend bool operator==(config const& a, config const& b) {
        return detail::same_value(a.value(), b.value());
    }

    /// Prints the config as block YAML.
    friend std::ostream& operator<<(std::ostream& out, config const& settings) {
        return out << write_yaml(settings.root());
    }

private:
    friend struct detail::config_access;

    [[nodiscard]] detail::node_ref root() const { return root_of(state_.tree); }

    [[nodiscard]] std::string full_path(std::string_view path) const {
        return path_text(detail::parse_key_path(path), state_.path);
    }

    [[nodiscard]] detail::node_ref existing(std::string_view path) const {
        auto const steps = detail::parse_key_path(path);
        auto const reached = walk(root(), steps);
        if (reached.steps < steps.size()) {
            throw error{error_code::missing_key, explain_missing(reached, steps),
                        location_of(reached.node.notes, full_path(path))};
        }
        return reached.node;
    }

    void add_diagnostics(std::vector<diagnostic> const& more) {
        state_.diagnostics.insert(state_.diagnostics.end(), more.begin(), more.end());
    }

    void set_by_override(detail::key_path const& path, detail::document content) {
        auto const reached = walk(root(), path);
        auto const gap = reached.steps < path.size() && reached.node.value->is_object()
                             ? explain_missing(reached, path)
                             : "";
        put(path, std::move(content), detail::coverage::part);
        if (!gap.empty()) {
            state_.diagnostics.push_back(
                {"key_added", "the override added " + path_text(path) + ", as there was " + gap});
        }
    }

    void add_by_override(detail::key_path path, detail::document const& content, bool may_change) {
        auto const old = find_node(root(), path);
        if (!old || old->value->is_null()) {
            put(path, content, detail::coverage::part);
            return;
        }
        if (!may_change && !content.value.is_structured()) {
            throw error{error_code::invalid_argument,
                        "+ adds a key, but this one is already " +
                            detail::describe_value(*old->value) + "; use ++, or no +, to change it",
                        where(path_text(path))};
        }
        auto merged = *this;
        plan_merge(*old, root_of(content), path,
                   [&](detail::key_path const& place, detail::node_ref node) {
                       merged.put(place, copy_of(node));
                   });
        *this = std::move(merged);
    }

    void remove_by_override(std::string const& path, std::optional<detail::document> const& value) {
        auto const& old = *existing(path).value;
        if (value && !value->value.is_null() && !detail::same_value(old, value->value)) {
            throw error{error_code::invalid_argument,
                        "~ removes the key only if it is " + detail::describe_value(value->value) +
                            ", but it is " + detail::describe_value(old),
                        where(path)};
        }
        erase(path);
    }

    void put(detail::key_path const& path, detail::document content,
             detail::coverage made_as = detail::coverage::whole) {
        detail::check_nesting(path.size(), {}, {});
        state_ = detail::with_node(state_, path, std::move(content), made_as);
    }

    detail::config_state state_;
};

/// A struct may hold a `config`, for a part whose keys are not known in advance.
template <>
struct representation<config> {
    /// Keeps the values, and drops their files, lines and comments.
    static boost::json::value to(config const& settings) { return settings.value(); }
    /// Takes any value, and checks nothing.
    static config from(boost::json::value const& value) { return config{value}; }
};

namespace detail {

struct config_access {
    static config_state& state(config& settings) { return settings.state_; }
    static config_state const& state(config const& settings) { return settings.state_; }
};

} // namespace detail
} // namespace runlens
