#pragma once

// What a gate needs to know of a time, a size or a metric.

#include <runlens/run/compare/detail/noise.hpp>
#include <runlens/run/compare/gate.hpp>

#include <optional>
#include <string>
#include <utility>

namespace runlens::detail {

struct measured_change {
    double before = 0;
    double change = 0;
    std::optional<uncertainty> noise{};
};

struct gated_figure {
    gate_unit unit = gate_unit::absolute; ///< What a limit may be given in, besides a percentage.
    measured_change measured{};
    /// The same without the steps that are unlike the rest, which can hide a change or drown it.
    std::optional<measured_change> ordinary{};
    std::string ordinary_steps{}; ///< Which steps those are.
    bool has_steps = true;        ///< A final result has none, and so no noise to look for.
    std::string obstacle{};       ///< Why it cannot be judged at all.
    std::string doubt{};          ///< Why it cannot pass, though it may fail.
    std::string remark{};
    char const* less_noise = "record more steps"; ///< What to do if the noise leaves it open.
};

inline gated_figure obstructed(std::string why) {
    return {.obstacle = std::move(why)};
}

} // namespace runlens::detail
