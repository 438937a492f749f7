#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/key_path.hpp>
#include <runlens/format/file_format.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

class editable_text;

struct edited_text {
    std::shared_ptr<editable_text const> text;
    document tree; ///< Read again, so that aliases follow their anchors.
};

/// The YAML that a config was read from. An interface, so that `config` needs no libyaml and is
/// the same class in every build. Never changed, so copies of a config can share it.
class editable_text {
public:
    editable_text() = default;
    editable_text(editable_text const&) = delete;
    editable_text& operator=(editable_text const&) = delete;
    virtual ~editable_text() = default;

    /// The config's document, or the whole file with its other documents.
    [[nodiscard]] virtual std::string text(bool whole_file) const = 0;

    /// The text in which `path` has the value that it has in `wanted`, if an edit can give that.
    [[nodiscard]] virtual std::optional<edited_text> edit(key_path_view path,
                                                          node_ref wanted) const = 0;
};

struct config_state {
    document tree{boost::json::object{}};
    std::string path{}; ///< Within the config that it is a part of, for messages.
    std::shared_ptr<editable_text const> source{};
    bool source_dropped = false;               ///< A change could not be made in the text.
    std::optional<file_format> commented_as{}; ///< The JSON or TOML that it came from had comments.
    std::vector<diagnostic> diagnostics{};
};

} // namespace runlens::detail
