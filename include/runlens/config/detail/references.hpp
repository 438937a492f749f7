#pragma once

// Replaces `${a.b}` references, as OmegaConf does.

#include <runlens/config/detail/python_text.hpp>
#include <runlens/config/detail/reference_syntax.hpp>
#include <runlens/core/detail/redaction/find_secrets.hpp>
#include <runlens/core/detail/redaction/secret_names.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/expansion_budget.hpp>
#include <runlens/format/detail/key_path.hpp>
#include <runlens/format/detail/source_text.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

class reference_resolver {
public:
    reference_resolver(node_ref root, limits const& bounds)
        : root_{root}, limits_{bounds}, budget_{bounds} {}

    std::vector<diagnostic> diagnostics;

    document resolve() { return resolved(root_, {}); }

private:
    /// A node of the config itself, with the path against which its own references are read.
    struct found_node {
        node_ref node;
        key_path path;
    };

    [[nodiscard]] annotation const& place() const {
        return open_.back().notes != nullptr ? *open_.back().notes : nowhere_;
    }

    static bool has_references(node_ref node) {
        return node.value->is_string() && contains(node.value->get_string(), "${");
    }

    document resolved(node_ref node, key_path const& path) {
        if (has_references(node)) {
            return resolved_string(node, path);
        }
        if (!node.value->is_structured()) {
            return copy_of(node);
        }
        document copy;
        if (node.value->is_object()) {
            copy.value.emplace_object();
        } else {
            copy.value.emplace_array();
        }
        if (node.notes != nullptr) {
            copy.notes = *node.notes;
        }
        auto below = path;
        below.emplace_back();
        for (std::size_t i = 0; i < child_count(*node.value); ++i) {
            below.back() = step_to_child(*node.value, i);
            put_child(copy.value, copy.notes, below.back().key, resolved(child_at(node, i), below));
        }
        return copy;
    }

    void open(node_ref node, key_path const& path) {
        auto const is_this = [&](auto const& entry) { return entry.value == node.value; };
        if (auto entry = std::find_if(open_.begin(), open_.end(), is_this); entry != open_.end()) {
            std::string cycle;
            for (; entry != open_.end(); ++entry) {
                cycle += path_text(entry->path) + " -> ";
            }
            throw error{error_code::syntax, "references form a cycle: " + cycle + path_text(path),
                        location_of(node.notes, {})};
        }
        open_.push_back({node.value, node.notes, path});
        check_nesting(open_.size(), limits_, place());
    }

    document const& resolved_string(node_ref node, key_path const& path) {
        if (auto const done = done_.find(node.value); done != done_.end()) {
            return done->second;
        }
        std::string_view const text = node.value->get_string();
        // A string that is one reference takes the type of its target.
        auto const target = is_one_reference(text) ? target_of_string({node, path}) : std::nullopt;
        open(node, path);
        document result;
        if (target) {
            result = copy_of_target(*target, path);
        } else {
            result.value =
                string_value(is_one_reference(text) ? std::string{text} : substituted(text, path));
        }
        result.notes.file = place().file;
        result.notes.line = place().line;
        result.notes.column = place().column;
        result.notes.plain_key = place().plain_key;
        result.notes.item_number = place().item_number;
        if (!result.notes.tag && tag_form_of(node) == tag_form::beside) {
            result.notes.tag = place().tag;
        }
        open_.pop_back();
        return done_[node.value] = std::move(result);
    }

    document copy_of_target(found_node const& target, key_path const& owner) {
        auto copy = resolved(target.node, target.path);
        budget_.spend(copy.value, owner.size(), place());
        return copy;
    }

    /// Before a `${`, two backslashes stand for one, and one that is left over makes it literal.
    std::string substituted(std::string_view rest, key_path const& owner) {
        check_nesting(++depth_, limits_, place());
        std::string out;
        for (auto start = rest.find("${"); start != std::string_view::npos;
             start = rest.find("${")) {
            auto const backslashes = trailing_backslashes(rest.substr(0, start));
            out += rest.substr(0, start - backslashes + backslashes / 2);
            rest.remove_prefix(start);
            auto const size =
                backslashes % 2 == 1 ? std::string_view{"${"}.size() : reference_size(rest);
            if (size == std::string_view::npos) {
                give_up("${", "it has no closing }");
                break;
            }
            auto const reference = rest.substr(0, size);
            if (auto const target =
                    backslashes % 2 == 1 ? std::nullopt : target_of(reference, owner)) {
                auto const copy = copy_of_target(*target, owner);
                out += python_text(root_of(copy));
            } else {
                out += reference;
            }
            rest.remove_prefix(size);
        }
        --depth_;
        return out.append(rest);
    }

    /// Where a string that is one reference leads in the end. Nothing there is resolved yet, so a
    /// mapping may reach its own keys by way of a reference to it.
    std::optional<found_node> const& target_of_string(found_node const& string) {
        if (auto const known = targets_.find(string.node.value); known != targets_.end()) {
            return known->second;
        }
        open(string.node, string.path);
        auto target = target_of(string.node.value->get_string(), string.path);
        if (target) {
            target = followed(std::move(*target));
        }
        open_.pop_back();
        return targets_[string.node.value] = std::move(target);
    }

    found_node followed(found_node found) {
        auto const* const text = found.node.value->if_string();
        if (text != nullptr && is_one_reference(*text)) {
            return target_of_string(found).value_or(found);
        }
        return found;
    }

    std::optional<found_node> target_of(std::string_view reference, key_path const& owner) {
        auto const inner = trim(reference.substr(2, reference.size() - 3));
        if (names_resolver(inner)) {
            return give_up(reference, "resolvers are not run");
        }
        auto const name = contains(inner, "${") ? substituted(inner, owner) : std::string{inner};
        auto const parsed = parse_reference_path(name);
        if (!parsed) {
            return give_up(reference, "it is no key path");
        }
        if (parsed->levels_up > owner.size()) {
            return give_up(reference, "it leads outside the config");
        }
        key_path start{owner.begin(), owner.end()};
        start.resize(parsed->levels_up == 0 ? 0 : owner.size() - parsed->levels_up);
        found_node found{walk(root_, start).node, start};
        for (auto const& key : parsed->keys) {
            found = followed(std::move(found));
            auto const index = find_referenced_child(*found.node.value, key);
            if (!index) {
                return give_up(reference, why_missing(found.node, key));
            }
            found.path.push_back(step_to_child(*found.node.value, *index));
            found.node = child_at(found.node, *index);
        }
        if (*found.node.value == "???") {
            return give_up(reference, path_text(found.path) + " is ???, and has yet to be given");
        }
        return found;
    }

    /// A suggestion looks at every key of the mapping, so only the first few faults get one.
    [[nodiscard]] std::string why_missing(node_ref parent, std::string const& key) const {
        constexpr std::size_t most_suggestions = 10;
        if (parent.value->is_object() && diagnostics.size() >= most_suggestions) {
            return "no key '" + key + "'";
        }
        return explain_missing({parent, 0}, key_path{{key}});
    }

    /// What looks like a reference in a secret may be part of it, and `reason` may quote that too.
    std::nullopt_t give_up(std::string_view reference, std::string const& reason) {
        auto& owner = open_.back();
        auto const path = path_text(owner.path);
        if (!owner.has_secret) {
            owner.has_secret =
                !secret_level_of(path).empty() || !find_secrets(owner.value->get_string()).empty();
        }
        auto const message = *owner.has_secret
                                 ? "a reference beside or in a secret is left as text"
                                 : std::string{reference} + " is left as text: " + reason;
        diagnostics.push_back(
            {diagnostic_code::reference_unresolved, located(location_of(&place(), path), message)});
        return std::nullopt;
    }

    struct open_string {
        boost::json::value const* value;
        annotation const* notes;
        key_path path;
        std::optional<bool> has_secret{}; ///< Sought once, however many references fail.
    };

    node_ref root_;
    limits limits_;
    expansion_budget budget_;
    annotation nowhere_;
    std::vector<open_string> open_; // The strings being resolved, outermost first.
    std::map<boost::json::value const*, document> done_;
    std::map<boost::json::value const*, std::optional<found_node>> targets_;
    std::size_t depth_ = 0;
};

} // namespace runlens::detail
