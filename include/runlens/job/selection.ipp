#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/error.hpp>
#include <runlens/job/selection.hpp>

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

RUNLENS_INLINE std::vector<std::string> runs_of_numbers(std::set<std::int64_t> const& numbers) {
    std::vector<std::string> runs;
    for (auto first = numbers.begin(); first != numbers.end();) {
        auto last = std::adjacent_find(first, numbers.end(),
                                       [](auto number, auto next) { return next - 1 != number; });
        last = last == numbers.end() ? std::prev(last) : last;
        runs.push_back(first == last ? std::to_string(*first)
                                     : fmt::format("{}-{}", *first, *last));
        first = std::next(last);
    }
    return runs;
}

RUNLENS_INLINE void require_whole_steps(summary_options const& options, std::string_view result) {
    auto const& scope = options.analysis.scope;
    if (scope.window || !scope.annotation.empty()) {
        throw error{error_code::invalid_argument,
                    fmt::format("{} is made of whole steps, so {} cannot apply; choose steps or "
                                "ranks instead",
                                result, scope.window ? "a window" : "an annotation")};
    }
}

} // namespace detail

RUNLENS_INLINE std::string describe_selection(summary_options const& options) {
    std::vector<std::string> parts;
    for (auto const& [noun, numbers] :
         {std::pair{"rank", &options.ranks}, {"step", &options.analysis.scope.steps}}) {
        if (!numbers->empty()) {
            parts.push_back(fmt::format("{}{} {}", noun, numbers->size() > 1 ? "s" : "",
                                        detail::joined(detail::runs_of_numbers(*numbers))));
        }
    }
    return detail::joined(parts, "; ");
}

} // namespace runlens
