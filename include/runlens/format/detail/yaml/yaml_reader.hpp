#pragma once

// Builds documents from libyaml's events: typing, tags, aliases and merge keys.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/expansion_budget.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/detail/source_text.hpp>
#include <runlens/format/detail/value_forms.hpp>
#include <runlens/format/detail/yaml/yaml_events.hpp>
#include <runlens/format/detail/yaml/yaml_scalar.hpp>
#include <runlens/format/detail/yaml/yaml_tags.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

struct yaml_alias {
    std::size_t begin;
    std::size_t end;
    std::size_t anchor_begin;
};

struct yaml_document {
    document tree{};
    std::vector<diagnostic> diagnostics{};
    std::size_t begin = 0; ///< The document's part of the text, comments included.
    std::size_t end = 0;
    std::map<std::size_t, document> anchored{}; ///< By where they begin in the text.
    std::vector<yaml_alias> aliases{};
};

class yaml_reader {
public:
    yaml_reader(source_text const& source, limits const& bounds)
        : source_{source}, events_{source}, limits_{bounds}, budget_{bounds} {}

    std::vector<yaml_document> read_all() {
        std::vector<yaml_document> documents;
        events_.next();
        for (auto start = events_.next(); start.type == YAML_DOCUMENT_START_EVENT;
             start = events_.next()) {
            if (!documents.empty()) {
                documents.back().end = start.begin;
            }
            current_ = {.begin = documents.empty() ? 0 : start.begin, .end = source_.text.size()};
            anchors_.clear();
            open_anchors_.clear();
            noted_.clear();
            current_.tree = read_node(events_.next(), 0);
            events_.next();
            documents.push_back(std::move(current_));
        }
        return documents;
    }

private:
    document read_node(yaml_item const& item, std::size_t depth) {
        if (item.type == YAML_ALIAS_EVENT) {
            return expand_alias(item, depth);
        }
        if (item.type != YAML_SCALAR_EVENT) {
            check_nesting(depth + 1, limits_, item.place);
            // An alias to this anchor from inside the node is a cycle.
            anchors_.erase(item.anchor);
            open_anchors_.insert(item.anchor);
        }
        auto const named = naming_tag_of(item.tag);
        auto node = named ? read_named(item, *named, depth)
                          : read_content(item, standard_type(item), depth);
        if (!named && !item.tag.empty() && !is_implied_tag(item.tag)) {
            node.notes.tag = std::make_shared<std::string const>(short_tag(item.tag));
        }
        if (!item.anchor.empty()) {
            open_anchors_.erase(item.anchor);
            budget_.spend(node.value, depth, item.place);
            anchors_[item.anchor] = item.begin;
            current_.anchored[item.begin] = node;
        }
        return node;
    }

    /// A tag on nothing becomes its name. On anything else it becomes the first key of a mapping.
    document read_named(yaml_item const& item, naming_tag const& tag, std::size_t depth) {
        note_repeated(diagnostic_code::tag_as_data, item,
                      "the tag " + tag.kind + ':' + tag.name + " is kept as data, and is not run");
        auto place = item.place;
        place.tag = std::make_shared<std::string const>(tag.kind);
        if (item.type == YAML_SCALAR_EVENT && item.text.empty()) {
            place.tagged = tag_form::name;
            return {string_value(tag.name), place};
        }
        bool const is_mapping = item.type == YAML_MAPPING_START_EVENT;
        check_nesting(depth + (item.type == YAML_SEQUENCE_START_EVENT ? 2 : 1), limits_,
                      item.place);
        ++open_objects_;
        auto content = read_content(item, {}, is_mapping ? depth : depth + 1);
        --open_objects_;

        place.tagged = is_mapping ? tag_form::object : tag_form::call;
        document object{boost::json::object{}, place};
        put_child(object.value, object.notes, tag.kind, {string_value(tag.name), item.place});
        if (is_mapping) {
            copy_members(content, object);
        } else {
            put_child(object.value, object.notes, "args", std::move(content));
        }
        return object;
    }

    static void copy_members(document const& from, document& to) {
        for (std::size_t i = 0; i < child_count(from.value); ++i) {
            put_child(to.value, to.notes, key_at(from.value, i),
                      copy_of(child_at(root_of(from), i)));
        }
    }

    /// A file may have hundreds of these, so each code gets one diagnostic with a count.
    void note_repeated(std::string const& code, yaml_item const& item, std::string const& message) {
        auto const [entry, is_new] = noted_.emplace(code, current_.diagnostics.size());
        if (is_new) {
            current_.diagnostics.push_back({code, located(location_of(&item.place, {}), message)});
        } else {
            ++current_.diagnostics[entry->second].count;
        }
    }

    document read_content(yaml_item const& item, std::string const& type, std::size_t depth) {
        if (item.type == YAML_SCALAR_EVENT) {
            return read_scalar(item, type);
        }
        if (item.type == YAML_SEQUENCE_START_EVENT) {
            return read_sequence(item, depth + 1);
        }
        return read_mapping(item, depth + 1);
    }

    document expand_alias(yaml_item const& alias, std::size_t depth) {
        auto const anchored = anchors_.find(alias.anchor);
        if (anchored == anchors_.end() && open_objects_ > 0 &&
            open_anchors_.contains(alias.anchor)) {
            note_repeated(diagnostic_code::alias_cycle, alias,
                          "the alias *" + alias.anchor +
                              " leads from an object back to what holds it, and is read as null");
            document link{nullptr, alias.place};
            link.notes.spelled = spelling_kind::alias_cycle;
            return link;
        }
        if (anchored == anchors_.end()) {
            throw_syntax(source_, alias.place,
                         "the alias *" + alias.anchor + " names no anchor that ends before it");
        }
        auto const& target = current_.anchored.at(anchored->second);
        budget_.spend(target.value, depth, alias.place);
        current_.aliases.push_back({alias.begin, alias.end, anchored->second});
        auto copy = target;
        copy.notes.line = alias.place.line;
        copy.notes.column = alias.place.column;
        return copy;
    }

    /// `int` for `!!int`. Empty without a tag, or with an unknown one, which gets a diagnostic.
    std::string standard_type(yaml_item const& item) {
        if (item.tag.empty()) {
            return {};
        }
        if (auto type = plain_type_of(item.tag)) {
            return std::move(*type);
        }
        // A tag that stands alone may be a password that starts with `!`.
        bool const is_alone = item.type == YAML_SCALAR_EVENT && item.text.empty();
        current_.diagnostics.push_back(
            {diagnostic_code::unknown_tag,
             located(location_of(&item.place, {}),
                     (is_alone ? "the tag" : "the tag " + short_tag(item.tag)) +
                         " is not known; the value is read without it, and only YAML keeps it")});
        return {};
    }

    document read_scalar(yaml_item const& item, std::string const& type) {
        if (type == "str" || (type.empty() && !item.is_plain)) {
            return {string_value(item.text), item.place};
        }
        if (!type.empty()) {
            document tagged{tagged_value(item, type), item.place};
            if (tagged.value.is_number()) {
                tagged.notes.spelling = item.text;
                tagged.notes.spelled =
                    type == "float" ? spelling_kind::tagged_real : spelling_kind::plain_yaml;
            }
            return tagged;
        }
        check_spacing(item);
        auto node = plain_scalar(item.text, item.place);
        if (node.value.is_double() && consists_of(without_sign(item.text), "0123456789_")) {
            current_.diagnostics.push_back(integer_rounded(item.place));
        }
        // Other loaders make dates and the like of what starts with a digit.
        bool const may_be_typed = !node.value.is_string() || is_digit(item.text.front());
        if (node.notes.spelled == spelling_kind::none && may_be_typed && !node.value.is_null()) {
            node.notes.spelled = spelling_kind::plain_yaml;
            node.notes.spelling = item.text;
        }
        return node;
    }

    /// A no-break space at either end, or after a `:` or a `-`, was surely meant to be a space.
    void check_spacing(yaml_item const& scalar) {
        std::string_view const text = scalar.text;
        auto const first = text.find(no_break_space);
        if (!scalar.is_plain || first == std::string_view::npos) {
            return;
        }
        if (first == 0 || contains(":-", text.substr(first - 1, 1)) ||
            text.ends_with(no_break_space)) {
            note_repeated(diagnostic_code::no_break_space, scalar,
                          "a no-break space is read as a part of this key or value; type a plain "
                          "space in its place");
        }
    }

    [[nodiscard]] boost::json::value tagged_value(yaml_item const& item,
                                                  std::string const& type) const {
        auto value = plain_scalar_value(item.text);
        if (auto const truth = old_yaml_boolean(item.text); truth && type == "bool") {
            return *truth;
        }
        if (type == "float" && value.is_number()) {
            return value.to_number<double>();
        }
        if ((type == "int" && value.is_number() && !value.is_double()) ||
            (type == "bool" && value.is_bool()) || (type == "null" && value.is_null())) {
            return value;
        }
        throw_syntax(source_, item.place,
                     describe_value(string_value(item.text)) + " is no !!" + type);
    }

    document read_sequence(yaml_item const& start, std::size_t depth) {
        document list{boost::json::array{}, start.place};
        for (auto item = events_.next(); item.type != YAML_SEQUENCE_END_EVENT;
             item = events_.next()) {
            put_child(list.value, list.notes, {}, read_node(item, depth));
        }
        return list;
    }

    /// Merged members come first. A mapping's own keys beat them, and an earlier source a later
    /// one.
    document read_mapping(yaml_item const& start, std::size_t depth) {
        document own{boost::json::object{}, start.place};
        std::optional<document> merged;
        for (auto key = events_.next(); key.type != YAML_MAPPING_END_EVENT; key = events_.next()) {
            auto const name = key_text(key, depth);
            auto member = read_node(events_.next(), depth);
            member.notes.line = key.place.line;
            member.notes.column = key.place.column;
            member.notes.plain_key = key.is_plain && key.tag.empty();
            if (key.is_plain && name == "<<") {
                if (!merged) {
                    merged = document{boost::json::object{}, start.place};
                }
                merge_into(*merged, root_of(member), key);
            } else {
                add_child(own, name, std::move(member), current_.diagnostics);
            }
        }
        if (!merged) {
            return own;
        }
        copy_members(own, *merged);
        return std::move(*merged);
    }

    std::string key_text(yaml_item const& key, std::size_t depth) {
        if (key.type == YAML_SCALAR_EVENT && key.anchor.empty() && !naming_tag_of(key.tag)) {
            check_spacing(key);
            return key.text;
        }
        auto const node = read_node(key, depth);
        if (node.value.is_structured()) {
            throw_syntax(source_, key.place,
                         "a key must be a scalar; if this is a template such as {{ x }}, fill it "
                         "in or quote it");
        }
        return scalar_text(node.value);
    }

    void merge_into(document& target, node_ref source, yaml_item const& key) const {
        if (!source.value->is_structured()) {
            throw_syntax(source_, key.place, "<< takes a mapping, or a list of mappings");
        }
        for (std::size_t i = 0; i < child_count(*source.value); ++i) {
            if (source.value->is_array()) {
                merge_into(target, child_at(source, i), key);
            } else if (auto const name = key_at(*source.value, i);
                       !find_child(target.value, name)) {
                put_child(target.value, target.notes, name, copy_of(child_at(source, i)));
            }
        }
    }

    source_text source_;
    yaml_events events_;
    limits limits_;
    expansion_budget budget_;
    yaml_document current_;
    std::map<std::string, std::size_t> anchors_; // Where each one's node begins.
    std::set<std::string> open_anchors_;
    std::size_t open_objects_ = 0;             // The nodes with a naming tag that are being read.
    std::map<std::string, std::size_t> noted_; // Where each repeated diagnostic is.
};

} // namespace runlens::detail
