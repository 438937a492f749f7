#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/report/verbosity.hpp>

#include <algorithm>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<diagnostic> affecting_answer(std::vector<diagnostic> diagnostics,
                                                        std::vector<trace_view> const& views) {
    bool const compares_ranks = views.empty() || std::ranges::any_of(views, [](trace_view view) {
                                    return view == trace_view::steps || view == trace_view::waits ||
                                           view == trace_view::collectives;
                                });
    std::erase_if(diagnostics, [&](diagnostic const& found) {
        bool const lost_nothing = detail::is_any_of(
            found.code, {"bare_quote", "control_character", "bad_escape", "bad_punctuation",
                         "invalid_utf8", "stray_text", "closing_row"});
        bool const is_of_matching = detail::is_any_of(
            found.code, {"collectives_unmatched", "groups_mixed", "ranks_not_read"});
        return lost_nothing || (is_of_matching && !compares_ranks);
    });
    return diagnostics;
}

} // namespace runlens
