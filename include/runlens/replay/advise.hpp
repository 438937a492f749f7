#pragma once

/// @file
/// What to change in a job, in order of gain. docs/definitions/replay.md lists the rules.

#include <runlens/replay/advice/advice.hpp>
#include <runlens/replay/advice/advice_rule.hpp>
#include <runlens/replay/replay_graph.hpp>

#include <vector>

namespace runlens {

/// Gives the rules that `advise` uses by default, as a list that you may add to.
std::vector<advice_rule> builtin_advice_rules();

/// These options choose the rules, and how much their advice must gain.
struct advice_options {
    /// `job_advice::checks` follows their order.
    std::vector<advice_rule> rules = builtin_advice_rules();
    double least_gain_share = 0.02; ///< Of the step. Advice that gains less is left out.
};

/// Build the graph with `trace_view::efficiency` among the options' views, or the rule on alignment
/// cannot tell.
job_advice advise(replay_graph const& graph, advice_options const& options = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/replay/advise.ipp>
#endif
