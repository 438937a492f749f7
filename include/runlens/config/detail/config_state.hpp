#pragma once

// A config is a tree, and the text that it was read from.

#include <runlens/core/diagnostic.hpp>
#include <runlens/format/detail/document.hpp>

#include <memory>
#include <string>
#include <vector>

namespace runlens::detail {

struct config_text;

struct config_state {
    document tree{boost::json::object{}};
    std::string path{}; ///< Within the config that it is a part of, for messages.
    std::shared_ptr<config_text const> source{};
    bool is_ahead_of_source = false;
    std::vector<diagnostic> diagnostics{};
};

} // namespace runlens::detail
