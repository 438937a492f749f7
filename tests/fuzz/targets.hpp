#pragma once

// Each target feeds bytes to one parser, and runs what follows it on the result. Throwing a
// `runlens::error` is a clean refusal; any other exception, or a broken `require`, is a finding.

#include <stdexcept>
#include <string_view>

namespace fuzz {

void trace(std::string_view bytes); ///< Any format of trace, told by its content.
void parts(std::string_view bytes); ///< A JSON trace, read whole and in parts.
void names(std::string_view bytes);
void events(std::string_view bytes);
void json_lines(std::string_view bytes);
void csv(std::string_view bytes);
void wandb(std::string_view bytes);
void mlflow(std::string_view bytes);
void json_document(std::string_view bytes);
/// Each line is an argument of a trainer, and is also tried as a change and as a gate.
void arguments(std::string_view bytes);
void yaml(std::string_view bytes); ///< The first line is an override, and the rest a document.
void rank_table(std::string_view bytes);
void pickle(std::string_view bytes);
void snapshot(std::string_view bytes);
void dump(std::string_view bytes);
void record(std::string_view bytes);

inline void require(bool holds, char const* promise) {
    if (!holds) {
        throw std::logic_error{promise};
    }
}

} // namespace fuzz
