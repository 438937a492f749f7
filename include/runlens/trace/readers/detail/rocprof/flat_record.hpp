#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/detail/whole_number.hpp>
#include <runlens/trace/readers/detail/json/json_scanner.hpp>
#include <runlens/trace/readers/detail/json/word_tricks.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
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

    /// Text counts too, which is how tools that know only doubles keep 64 bits.
    [[nodiscard]] std::optional<std::int64_t> integer(word_list keys) const {
        auto const value = value_at(keys);
        if (value.kind == token_kind::string) {
            return parse_whole_number(value.text);
        }
        if (value.kind != token_kind::number) {
            return std::nullopt;
        }
        auto rest = value.text;
        auto const digits = take_decimal(rest);
        return rest.empty() && value.text.size() <= std::numeric_limits<std::int64_t>::digits10
                   ? static_cast<std::int64_t>(digits)
                   : parse_whole_number(value.text);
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
            auto const found =
                std::find_if(nodes.begin() + static_cast<std::ptrdiff_t>(place), nodes.end(),
                             [&](auto const& node) {
                                 return same_text(node.key.text, key) && node.parent == parent;
                             });
            place = static_cast<std::size_t>(found - nodes.begin());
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
