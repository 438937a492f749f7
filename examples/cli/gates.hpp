#pragma once

// What `diff` and `trend` share: gates, and the exit status that they decide.

#include "console.hpp"

#include <runlens/run/compare/gate.hpp>

#include <string>
#include <vector>

namespace cli {

inline std::vector<runlens::gate> gates_from(std::vector<std::string> const& texts) {
    std::vector<runlens::gate> gates;
    for (auto const& text : texts) {
        gates.push_back(runlens::parse_gate(text));
    }
    return gates;
}

/// 0, or 1 for a regression. A gate that cannot be judged is an error.
inline int exit_status_for(std::vector<runlens::gate_result> const& gates) {
    for (auto const& judged : gates) {
        if (judged.verdict == runlens::gate_verdict::not_judged) {
            throw_usage("the gate '" + judged.gate + "' cannot be judged: " + judged.reason);
        }
    }
    return overall_verdict(gates) == runlens::gate_verdict::passed ? 0 : 1;
}

} // namespace cli
