#pragma once

/// @file
/// The config tree. config/load.hpp reads one, and config/save.hpp writes one.

#include <runlens/config/detail/config_state.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/binding.hpp>
#include <runlens/format/detail/binding/binder.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/key_path.hpp>
#include <runlens/format/representation.hpp>
#include <runlens/format/to_value.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

struct config_access;

} // namespace detail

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
    [[nodiscard]] bool contains(std::string_view path) const;

    /// The keys of a mapping, in order.
    [[nodiscard]] std::vector<std::string> keys() const;

    /// The number of members or items.
    [[nodiscard]] std::size_t size() const;

    /// A copy of a part. A missing key is an error that suggests the nearest one.
    [[nodiscard]] config at(std::string_view path) const;

    /// `at`, for reading: `settings["optim"]["lr"].as<double>()`. The copy is const, as an edit of
    /// it would be lost.
    [[nodiscard]] config const operator[](std::string_view path) const { return at(path); }

    /// An item of a list, from 0.
    [[nodiscard]] config const operator[](std::size_t index) const {
        return at('[' + std::to_string(index) + ']');
    }

    /// Gives the file and line of a key, or by default of the whole. A missing key is an error.
    [[nodiscard]] location where(std::string_view path = {}) const;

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
        return has_value_at(path) ? get<T>(path) : std::move(fallback);
    }

    /// Gives a `std::string` where the fallback is a string literal.
    [[nodiscard]] std::string get_or(std::string_view path, char const* fallback) const {
        return get_or<std::string>(path, fallback);
    }

    /// Sets a value, making the mappings on the way. The aliases of a YAML anchor that is set
    /// follow it.
    template <class T>
    void set(std::string_view path, T const& object) {
        set_config(path, config{object});
    }

    /// Sets `KEY=VALUE`, where VALUE is typed as in YAML. A new key gets a diagnostic, as it may be
    /// a slip. An item of a list or a map that the config lacks is set on top of a struct's
    /// default.
    ///
    /// As in Hydra, `+KEY=VALUE` adds a key that has no value yet, `++KEY=VALUE` adds or changes
    /// one, and both merge a mapping. `~KEY` removes a key, and `~KEY=VALUE` one with that value.
    void apply_override(std::string_view assignment);

    /// Removes a key or an item. What a YAML alias took from it stays.
    void erase(std::string_view path);

    /// Deep merge: mappings merge key by key, and anything else in `overlay` replaces.
    void merge(config const& overlay);

    /// A copy with each `${a.b}` (or `${.sibling}`) replaced. A cycle is an error; a reference that
    /// leads nowhere, or to a resolver such as `${oc.env:X}`, stays as text with a diagnostic.
    [[nodiscard]] config resolved(limits const& bounds = {}) const;

    /// Key order does not matter, and 1 equals 1.0.
    friend bool operator==(config const& a, config const& b) { return a.equals(b); }

    /// Prints the config as block YAML.
    friend std::ostream& operator<<(std::ostream& out, config const& settings) {
        return out << settings.yaml_text();
    }

private:
    friend struct detail::config_access;

    [[nodiscard]] detail::node_ref root() const;

    [[nodiscard]] bool equals(config const& other) const;

    [[nodiscard]] std::string yaml_text() const;

    [[nodiscard]] bool has_value_at(std::string_view path) const;

    void set_config(std::string_view path, config content);

    [[nodiscard]] std::string full_path(std::string_view path) const;

    [[nodiscard]] detail::node_ref existing(std::string_view path) const;

    void add_diagnostics(std::vector<diagnostic> const& more);

    void set_by_override(detail::key_path const& path, detail::document content);

    void add_by_override(detail::key_path path, detail::document const& content, bool may_change);

    void remove_by_override(std::string const& path, std::optional<detail::document> const& value);

    void put(detail::key_path const& path, detail::document content,
             detail::coverage made_as = detail::coverage::whole);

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

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/config.ipp>
#endif
