#pragma once

#include <runlens/core/detail/build_mode.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The integers and strings of one object, by their paths from it, such as `.stream_id.handle`.
class flat_record {
public:
    void clear() {
        fields_.clear();
        chars_.clear();
    }

    void add(std::string_view path, std::optional<std::int64_t> number,
             std::string_view text = {}) {
        fields_.push_back({chars_.size(), path.size(), text.size(), number});
        chars_.append(path).append(text);
    }

    [[nodiscard]] std::optional<std::int64_t> integer(std::string_view path) const {
        auto const* const found = first_at(path);
        return found == nullptr ? std::nullopt : found->number;
    }

    /// Empty if there is none.
    [[nodiscard]] std::string_view text(std::string_view path) const {
        auto const* const found = first_at(path);
        return found == nullptr ? std::string_view{} : text_of(*found);
    }

    /// The items of an array.
    [[nodiscard]] std::vector<std::string> texts(std::string_view path) const {
        std::vector<std::string> all;
        for (auto const& one : fields_) {
            if (path_of(one) == path) {
                all.emplace_back(text_of(one));
            }
        }
        return all;
    }

private:
    struct field {
        std::size_t start = 0; ///< Of its path in `chars_`, which its text follows.
        std::size_t path_size = 0;
        std::size_t text_size = 0;
        std::optional<std::int64_t> number{};
    };

    [[nodiscard]] std::string_view path_of(field const& one) const {
        return {&chars_[one.start], one.path_size};
    }
    [[nodiscard]] std::string_view text_of(field const& one) const {
        return {&chars_[one.start + one.path_size], one.text_size};
    }

    [[nodiscard]] field const* first_at(std::string_view path) const {
        auto const found =
            std::ranges::find_if(fields_, [&](field const& one) { return path_of(one) == path; });
        return found == fields_.end() ? nullptr : &*found;
    }

    std::vector<field> fields_;
    std::string chars_;
};

} // namespace runlens::detail
