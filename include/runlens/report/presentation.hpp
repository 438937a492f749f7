#pragma once

/// @file
/// A result becomes a presentation once, by `present`. Text, Markdown and the page render that.

#include <runlens/report/section.hpp>

#include <string>
#include <utility>
#include <vector>

namespace runlens {

/// The outcome of a check that decides the exit status.
struct shown_verdict {
    bool has_passed = false; ///< False too if it could not be judged.
    std::string word{};      ///< Such as `passed`.
    std::string subject{};   ///< The check, as the user wrote it.
    std::string reason{};    ///< One sentence.
};

/// All that is shown of one result.
struct presentation {
    std::string title{};    ///< The heading of a page or of Markdown.
    std::string headline{}; ///< One line that says what the result is of.
    /// Labels and values, below the headline.
    std::vector<std::pair<std::string, std::string>> facts{};
    /// A terminal shows these last, next to the prompt; a page and Markdown show them first.
    std::vector<shown_verdict> verdicts{};
    std::vector<section> sections{}; ///< In order.
};

/// For a terminal, and safe on one.
std::string to_text(presentation const& shown);

/// GitHub's dialect. Names from files stay text.
std::string to_markdown(presentation const& shown);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/presentation.ipp>
#endif
