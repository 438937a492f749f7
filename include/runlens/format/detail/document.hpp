#pragma once

// A Boost.JSON tree, and beside it what the tree cannot hold: places and spellings.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/key_path.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// Scalars whose text matters as well as their value.
enum class spelling_kind : std::uint8_t {
    none,
    ambiguous_yaml, ///< YAML 1.1, and so PyYAML, reads it as something else: `no`, `010`.
    toml_date,      ///< Held as a string.
    plain_yaml,     ///< A YAML file has it without quotes.
    tagged_real,    ///< A YAML file has it after `!!float`.
    json_or_toml,   ///< A number from such a file.
    alias_cycle,    ///< A YAML alias that leads back to what holds it, held as null.
};

/// What the tree has made of a YAML tag.
enum class tag_form : std::uint8_t {
    beside, ///< The value has nothing of the tag, or there is none.
    name,   ///< The value is the NAME of `KIND:NAME`, as a string.
    object, ///< The mapping has `KIND: NAME` as its first member.
    call,   ///< The value is the mapping `{KIND: NAME, args: VALUE}`.
};

/// How much of a struct's default value a node replaces.
enum class coverage : std::uint8_t {
    whole,
    part, ///< A list or a mapping that was made only to hold an override, as by `layers[2].dim=64`.
    nothing, ///< An item of such a list that comes before the one that was set.
};

/// `children` follow the items or members of the value, in order. Any of them may be missing.
struct annotation {
    std::shared_ptr<std::string const> file{};
    std::uint32_t line = 0; ///< Of the key, for a member. 0 if the value came from no file.
    std::uint32_t column = 0;
    spelling_kind spelled = spelling_kind::none;
    bool plain_key = false; ///< A YAML key such as `1` or `on`, to be written without quotes.
    std::string spelling{};
    std::vector<annotation> children{};
    coverage covers = coverage::whole;
    tag_form tagged = tag_form::beside;
    /// An item's place, from 1, before its list lost any. It is 0 until then.
    std::uint32_t item_number = 0;
    std::shared_ptr<std::string const> tag{}; ///< Of a `KIND:NAME` tag, it is the KIND.
};

struct document {
    boost::json::value value{};
    annotation notes{};
};

struct node_ref {
    boost::json::value const* value;
    annotation const* notes = nullptr;
};

node_ref root_of(document const& source);

coverage coverage_of(node_ref node);

tag_form tag_form_of(node_ref node);

document copy_of(node_ref node);

std::size_t child_count(boost::json::value const& value);

node_ref child_at(node_ref parent, std::size_t index);

std::string_view key_at(boost::json::value const& object, std::size_t index);

/// The step that leads to a child: a member's key, or an item's index.
path_step step_to_child(boost::json::value const& parent, std::size_t index);

std::vector<std::string_view> keys_of(boost::json::value const& value);

std::string child_path(std::string const& path, boost::json::value const& parent,
                       std::size_t index);

std::optional<std::size_t> find_child(boost::json::value const& parent, std::string_view key);

std::optional<node_ref> find_member(node_ref parent, std::string_view key);

struct walk_result {
    node_ref node;     ///< The last one that exists.
    std::size_t steps; ///< How many were taken to reach it.
};

walk_result walk(node_ref node, key_path_view path);

std::optional<node_ref> find_node(node_ref root, key_path_view path);

location location_of(annotation const* notes, std::string path);

/// For messages: `a list`, `"fast"`, `1.5`.
std::string describe_value(boost::json::value const& value);

/// Why `walk` stopped short of `path`.
std::string explain_missing(walk_result const& reached, key_path_view path);

/// Sets the member `key`, or the item at the end of a list, to `child`.
void put_child(boost::json::value& parent, annotation& notes, std::string_view key, document child);

/// As `put_child`, for readers: the last of two equal keys wins, with a diagnostic.
void add_child(document& parent, std::string_view key, document child,
               std::vector<diagnostic>& diagnostics);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/document.ipp>
#endif
