#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic_code.hpp>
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
            found.code, {diagnostic_code::bare_quote, diagnostic_code::control_character,
                         diagnostic_code::bad_escape, diagnostic_code::bad_punctuation,
                         diagnostic_code::invalid_utf8, diagnostic_code::stray_text,
                         diagnostic_code::closing_row});
        bool const is_of_matching = detail::is_any_of(
            found.code, {diagnostic_code::collectives_unmatched, diagnostic_code::groups_mixed,
                         diagnostic_code::ranks_not_read});
        return lost_nothing || (is_of_matching && !compares_ranks);
    });
    return diagnostics;
}

} // namespace runlens
