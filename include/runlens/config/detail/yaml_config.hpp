#pragma once

// A config that keeps the YAML text that it came from.

#include <runlens/config/detail/config_state.hpp>
#include <runlens/config/detail/config_text.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/yaml/yaml_editor.hpp>
#include <runlens/format/detail/yaml/yaml_reader.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Empty documents, such as a final `---` makes, do not count as a choice.
inline std::size_t only_document(std::vector<yaml_document> const& documents,
                                 std::string const& file) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < documents.size(); ++i) {
        if (documents[i].tree.value.is_null()) {
            continue;
        }
        if (found) {
            throw error{error_code::invalid_argument,
                        "the file holds " + std::to_string(documents.size()) +
                            " documents; choose a document, counting from 0",
                        {.file = file}};
        }
        found = i;
    }
    return found.value_or(0);
}

inline config_state read_yaml_config(source_text const& source, std::optional<std::size_t> chosen,
                                     limits const& bounds) {
    auto documents = yaml_reader{source, bounds}.read_all();
    auto const index = chosen ? *chosen : only_document(documents, *source.file);
    if (index > 0 && index >= documents.size()) {
        throw error{error_code::invalid_argument,
                    "there is no document " + std::to_string(index) + ": the file holds " +
                        std::to_string(documents.size()) + ", counting from 0",
                    {.file = *source.file}};
    }
    auto parsed = documents.empty() ? yaml_document{} : std::move(documents[index]);
    if (parsed.tree.value.is_null()) {
        parsed.tree = {boost::json::object{}, {.file = source.file}};
    }
    config_text text{
        file_format::yaml,      plan_yaml_edits, std::string{source.text}, bounds, index,
        !parsed.aliases.empty()};
    return {.tree = std::move(parsed.tree),
            .source = std::make_shared<config_text const>(std::move(text)),
            .diagnostics = std::move(parsed.diagnostics)};
}

} // namespace runlens::detail
