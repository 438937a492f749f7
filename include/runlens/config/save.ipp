#pragma once

#include <runlens/config/detail/config_state.hpp>
#include <runlens/config/detail/config_text.hpp>
#include <runlens/config/save.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/editing/edit_plan.hpp>
#include <runlens/format/detail/format_losses.hpp>
#include <runlens/format/detail/json/json_writer.hpp>
#include <runlens/format/detail/toml/toml_writer.hpp>
#include <runlens/format/detail/yaml/yaml_writer.hpp>

#include <string>

namespace runlens::detail {

inline std::string write_document(node_ref root, file_format format) {
    if (format != file_format::json) {
        return format == file_format::toml ? write_toml(root) : write_yaml(root);
    }
    std::string text;
    append_json(text, root, "\n");
    return text + '\n';
}

RUNLENS_INLINE serialized serialize_config(config const& settings, file_format format,
                                           save_options const& options, bool whole_file) {
    auto const& state = config_access::state(settings);
    auto const root = root_of(state.tree);
    serialized out{.diagnostics = loss_finder{format, options.allow_loss}.check(root)};
    if (!state.source || state.source->format != format) {
        out.text = write_document(root, format);
    } else if (auto const edited = edit_text(*state.source, {root})) {
        auto const& text = edited->source.text;
        out.text = whole_file ? text : text.substr(0, edited->read.end).substr(edited->read.begin);
    } else {
        std::string const loss = "a change cannot be made in the text, and a new text lacks the "
                                 "file's comments, anchors and other documents";
        if (!options.allow_loss) {
            throw error{error_code::unsupported,
                        loss + "; nothing is written",
                        {.file = settings.where().file}};
        }
        out.text = write_document(root, format);
        out.diagnostics.push_back({diagnostic_code::comments_lost, loss});
    }
    if (options.strict) {
        throw_if_any(out.diagnostics);
    }
    return out;
}

} // namespace runlens::detail
