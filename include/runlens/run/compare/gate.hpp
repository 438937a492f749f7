#pragma once

/// @file
/// Conditions on a comparison, such as `step_time>+5%`.

#include <runlens/core/detail/build_mode.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace runlens {

/// What a gate's limit is measured in.
enum class gate_unit {
    percent,  ///< Of the size of the earlier value.
    absolute, ///< In a metric's own unit.
    time,     ///< In nanoseconds, for the figures that come from traces.
    bytes,    ///< For peak memory.
};

/// Fails when `name` changes by more than `limit` (or, unless `above`, by less).
struct gate {
    std::string text{}; ///< As it was written.
    std::string name{}; ///< A metric's name, or that of a figure such as `step_time`.
    bool above = true;  ///< True for `>` and false for `<`.
    double limit = 0;   ///< Signed, and in `unit`: `+5%` gives 5, and `-2ms` gives -2,000,000.
    gate_unit unit = gate_unit::percent; ///< The limit's suffix decides it.
};

/// What a comparison showed about one gate.
enum class gate_verdict {
    passed,    ///< The measured change is within the limit.
    failed,    ///< The change is past the limit, and beyond the noise.
    not_judged ///< A figure is missing, or the noise leaves the answer open.
};

/// The judgement of one gate.
struct gate_result {
    std::string gate{}; ///< The gate as it was written.
    /// `overall_verdict` combines those of all the gates.
    gate_verdict verdict = gate_verdict::not_judged;
    std::string reason{}; ///< The figures behind the verdict, or what was lacking.
};

/// `not_judged` if any gate is, else `failed` if any is, else `passed`.
gate_verdict overall_verdict(std::vector<gate_result> const& gates);

/// Reads `NAME>+N` or `NAME<-N`, where N may end in `%`, a unit of time such as `ms`, or a unit of
/// size such as `MB`. The limit is on the change, so a bare number needs its sign, lest it be taken
/// for a level.
gate parse_gate(std::string_view text);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/compare/gate.ipp>
#endif
