#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/detail/whole_number.hpp>
#include <runlens/trace/readers/detail/json/json_scanner.hpp>
#include <runlens/trace/readers/detail/json/word_tricks.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The integers and strings of one object, each by the keys down to it.
class flat_record {
public:
    /// `nodes` must outlive it.
    explicit flat_record(std::vector<json_node> const& nodes) : nodes_{&nodes} {}

    [[nodiscard]] std::optional<std::int64_t> integer(word_list keys) const {
        auto const value = value_at(keys);
        return value.kind == token_kind::number ? parse_whole_number(value.text) : std::nullopt;
    }

    /// Empty if there is none.
    [[nodiscard]] std::string text(word_list keys) const { return string_in(value_at(keys)); }

    /// The items of an array.
    [[nodiscard]] std::vector<std::string> texts(word_list keys) const {
        auto const array = place_of(keys);
        std::vector<std::string> all;
        for (auto const& node : *nodes_) {
            if (node.parent == array) {
                all.push_back(string_in(node.value));
            }
        }
        return all;
    }

private:
    static std::string string_in(json_token const& value) {
        std::string scratch;
        return std::string{is_string(value) ? text_of(value, scratch) : ""};
    }

    /// Past the last node if there is none.
    [[nodiscard]] std::size_t place_of(word_list keys) const {
        auto const& nodes = *nodes_;
        std::size_t place = 0;
        for (auto const key : keys) {
            auto const parent = place;
            while (place < nodes.size() &&
                   !(nodes[place].parent == parent && same_text(nodes[place].key.text, key))) {
                ++place;
            }
        }
        return place;
    }

    [[nodiscard]] json_token value_at(word_list keys) const {
        auto const place = place_of(keys);
        return place < nodes_->size() ? (*nodes_)[place].value : json_token{};
    }

    std::vector<json_node> const* nodes_;
};

} // namespace runlens::detail
