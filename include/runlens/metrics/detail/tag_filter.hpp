#pragma once

#include <runlens/core/error.hpp>
#include <runlens/discover/detail/counter_names.hpp>

#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// Matches from the start of the text, and need not reach its end, as Python's `re.match` does.
class start_pattern {
public:
    explicit start_pattern(std::string const& text)
        : regex_{std::make_shared<RE2 const>(text, RE2::Quiet)} {
        if (!regex_->ok()) {
            throw error{error_code::invalid_argument,
                        "cannot use the pattern '" + text + "': " + regex_->error() +
                            " (RE2 has no look-around and no back-references)"};
        }
    }

    [[nodiscard]] bool matches(std::string_view text) const {
        return regex_->Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_START, nullptr,
                             0);
    }

private:
    std::shared_ptr<RE2 const> regex_;
};

class tag_filter {
public:
    /// A tag must pass each of the lists that are added.
    void add(std::vector<std::string> const& include, std::vector<std::string> const& exclude) {
        auto const has_file = [](std::string const& pattern) { return contains(pattern, "@"); };
        names_files_ = names_files_ || std::ranges::any_of(include, has_file);
        if (!include.empty()) {
            includes_.emplace_back(include.begin(), include.end());
        }
        for (auto const& pattern : exclude) {
            exclude_.emplace_back(pattern);
        }
    }

    /// Leaves out the columns that hold the step.
    void exclude_steps() { admits_steps_ = false; }

    [[nodiscard]] bool admits(std::string_view tag) const {
        auto const any_matches = [&](std::vector<start_pattern> const& patterns) {
            return std::any_of(patterns.begin(), patterns.end(),
                               [&](auto const& pattern) { return pattern.matches(tag); });
        };
        return (admits_steps_ || !is_step_name(tag)) && !any_matches(exclude_) &&
               std::all_of(includes_.begin(), includes_.end(), any_matches);
    }

    [[nodiscard]] bool admits_all() const {
        return admits_steps_ && includes_.empty() && exclude_.empty();
    }

    /// Whether it may be admitted once a clash has renamed it to `tag@file`.
    [[nodiscard]] bool may_admit(std::string_view tag) const { return names_files_ || admits(tag); }

private:
    std::vector<std::vector<start_pattern>> includes_;
    std::vector<start_pattern> exclude_;
    bool admits_steps_ = true;
    bool names_files_ = false;
};

} // namespace runlens::detail
