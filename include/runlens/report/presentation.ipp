#pragma once

#include <runlens/report/detail/as_markdown.hpp>
#include <runlens/report/presentation.hpp>
#include <runlens/report/text/detail/as_text.hpp>

#include <string>
#include <variant>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::string to_text(presentation const& shown) {
    std::vector<detail::text_row> facts;
    for (auto const& [label, value] : shown.facts) {
        facts.push_back({printable(label), printable(value)});
    }
    auto out = (shown.headline.empty() ? "" : printable(shown.headline) + '\n') +
               detail::align_columns(facts, "<<");
    auto const add_apart = [&](std::string const& lines) {
        out += (out.empty() || lines.empty() ? "" : "\n") + lines;
    };
    for (auto const& part : shown.sections) {
        std::string lines;
        for (auto const& block : part.blocks) {
            lines += std::visit([](auto const& one) { return detail::as_text(one); }, block);
        }
        add_apart(part.has_title_in_text && !lines.empty() ? printable(part.title) + ":\n" + lines
                                                           : lines);
    }
    std::string verdicts; // Each on one line, which a search of a log can find.
    for (auto const& [has_passed, word, subject, reason] : shown.verdicts) {
        verdicts += printable(fmt::format("{}  {}: {}", word, subject, reason)) + '\n';
    }
    add_apart(verdicts);
    return out;
}

RUNLENS_INLINE std::string to_markdown(presentation const& shown) {
    using detail::markdown_text;
    auto out = "## " + markdown_text(shown.title) + '\n';
    auto const add_apart = [&](std::string const& lines) {
        out += lines.empty() ? "" : '\n' + lines;
    };
    add_apart(detail::as_markdown(paragraph{shown.headline}));
    for (auto const& [label, value] : shown.facts) {
        add_apart(fmt::format("**{}** {}\n", markdown_text(label), markdown_text(value)));
    }
    std::string verdicts;
    for (auto const& [has_passed, word, subject, reason] : shown.verdicts) {
        verdicts += fmt::format("- **{}** {}: {}\n", markdown_text(word),
                                detail::markdown_code(subject), markdown_text(reason));
    }
    add_apart(verdicts);
    for (auto const& part : shown.sections) {
        auto const lines = detail::as_markdown(part.blocks);
        add_apart(lines.empty() || part.title.empty() ? ""
                                                      : "### " + markdown_text(part.title) + '\n');
        add_apart(lines);
    }
    return out;
}

} // namespace runlens
