#pragma once

// The plain data of a pickle. A value that the file shares is held once, as in Python.

#include <runlens/core/detail/build_mode.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// Tuples and sets are lists, bytes are text, and booleans are integers. No reader needs a float,
/// so those are `none`.
enum class pickle_kind : std::uint8_t { none, integer, wide_integer, text, list, dict };

/// One word, since a snapshot has a hundred million: a kind, and a number or a place in a table.
class pickle_value {
public:
    static constexpr unsigned kind_bits = 3;

    pickle_value() = default;
    pickle_value(pickle_kind kind, std::uint64_t payload)
        : bits_{payload << kind_bits | static_cast<std::uint64_t>(kind)} {}

    [[nodiscard]] pickle_kind kind() const {
        return static_cast<pickle_kind>(bits_ & ((1U << kind_bits) - 1));
    }
    [[nodiscard]] std::uint64_t payload() const { return bits_ >> kind_bits; }
    [[nodiscard]] bool is_container() const { return kind() >= pickle_kind::list; }

    /// Equal texts are equal values. A container equals only itself.
    friend bool operator==(pickle_value, pickle_value) = default;

private:
    std::uint64_t bits_ = 0;
};

struct pickle_container {
    pickle_value* items = nullptr; ///< A dict has its keys and values in turn.
    std::uint64_t expanded = 1;    ///< The values within, were nothing shared.
    std::uint32_t size = 0;
    std::uint16_t depth = 1;
    bool is_growing = false; ///< The items have room up to the next power of two.
    bool is_sealed = false;  ///< Another container holds this one.
};

/// Asking a value for what it is not gives nothing, so a reader needs no test before each step.
class pickle_document {
public:
    pickle_value root{};

    [[nodiscard]] std::optional<std::int64_t> integer(pickle_value value) const {
        switch (value.kind()) {
        case pickle_kind::integer:
            return static_cast<std::int64_t>(value.payload());
        case pickle_kind::wide_integer:
            return wide_integers_[value.payload()];
        default:
            return std::nullopt;
        }
    }

    [[nodiscard]] std::string_view text(pickle_value value) const {
        return value.kind() == pickle_kind::text ? texts_[value.payload()] : std::string_view{};
    }

    /// Lists of the same containers share their items, so `data()` identifies a call stack.
    [[nodiscard]] std::span<pickle_value const> items(pickle_value list) const {
        return contents(list, pickle_kind::list);
    }

    /// Keys and values in turn.
    [[nodiscard]] std::span<pickle_value const> members(pickle_value dict) const {
        return contents(dict, pickle_kind::dict);
    }

    /// The value of a text, to compare with and to look members up by. A text that the document
    /// lacks gives a value that equals no other.
    [[nodiscard]] pickle_value key(std::string_view name) const {
        auto const found = text_places_.find(name);
        return {pickle_kind::text, found == text_places_.end() ? 0 : found->second};
    }

    [[nodiscard]] pickle_value member(pickle_value dict, pickle_value key) const {
        auto const all = members(dict);
        for (std::size_t i = 0; i < all.size(); i += 2) {
            if (all[i] == key) {
                return all[i + 1];
            }
        }
        return {};
    }

    [[nodiscard]] pickle_value member(pickle_value dict, std::string_view name) const {
        return member(dict, key(name));
    }

    pickle_value add_integer(std::int64_t number) {
        if (pickle_value const small{pickle_kind::integer, static_cast<std::uint64_t>(number)};
            integer(small) == number) {
            return small;
        }
        wide_integers_.push_back(number);
        return {pickle_kind::wide_integer, wide_integers_.size() - 1};
    }

    pickle_value add_text(std::string_view content) {
        if (auto const known = key(content); known.payload() != 0) {
            return known;
        }
        auto* const copy = static_cast<char*>(arena_.allocate(content.size() + 1, 1));
        texts_.emplace_back(copy, content.copy(copy, content.size()));
        text_places_.emplace(texts_.back(), texts_.size() - 1);
        return {pickle_kind::text, texts_.size() - 1};
    }

    pickle_value add_container(pickle_kind kind) {
        if (container_count_ % containers_per_page == 0) {
            pages_.emplace_back(containers_per_page);
        }
        return {kind, container_count_++};
    }

    [[nodiscard]] pickle_container const& container(pickle_value value) const {
        return pages_[value.payload() / containers_per_page][value.payload() % containers_per_page];
    }

    /// Seals the containers among `more`. `target` must be a container.
    void append(pickle_value target, std::span<pickle_value const> more);

private:
    static constexpr std::size_t containers_per_page = 1024;

    [[nodiscard]] std::span<pickle_value const> contents(pickle_value value,
                                                         pickle_kind kind) const {
        if (value.kind() != kind) {
            return {};
        }
        auto const& found = container(value);
        return {found.items, found.size};
    }

    pickle_container& container_to_change(pickle_value value) {
        return pages_[value.payload() / containers_per_page][value.payload() % containers_per_page];
    }

    void make_room(pickle_container& list, std::size_t more);

    std::pmr::monotonic_buffer_resource arena_;
    std::vector<std::string_view> texts_{std::string_view{}}; // Place 0 is the text that is absent.
    boost::unordered_flat_map<std::string_view, std::size_t, std::hash<std::string_view>>
        text_places_;
    std::vector<std::int64_t> wide_integers_;
    std::vector<std::vector<pickle_container>> pages_;
    std::size_t container_count_ = 0;
    /// By the bytes of their items.
    boost::unordered_flat_map<std::string_view, pickle_container, std::hash<std::string_view>>
        shared_lists_;
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/pickle/pickle_document.ipp>
#endif
