#pragma once

#include <runlens/core/detail/redaction/arguments.hpp>
#include <runlens/core/detail/redaction/trees.hpp>
#include <runlens/run/description/redact.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<std::string> redact_arguments(std::vector<std::string> words) {
    std::transform(words.begin(), words.end(), words.begin(), detail::argument_redactor{});
    return words;
}

RUNLENS_INLINE boost::json::value redact_tree(boost::json::value tree) {
    detail::redact_value(tree);
    return tree;
}

} // namespace runlens
