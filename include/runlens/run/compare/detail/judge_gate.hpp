#pragma once

// Holds one figure against one gate.

#include <runlens/run/compare/detail/gate_wording.hpp>
#include <runlens/run/compare/detail/gated_figure.hpp>

#include <cmath>
#include <optional>
#include <string>

namespace runlens::detail {

/// A change in the unit of a gate's limit.
struct gauged_change {
    double change = 0;
    std::optional<double> margin{}; ///< What noise alone could give.
    bool is_past_limit = false;
    bool is_beyond_noise = false;
    bool is_surely_within_limit = false;
};

inline gauged_change gauge(gate const& rule, measured_change const& measured, double error_rate) {
    auto const in_unit = [&](double amount) {
        bool const is_relative = rule.unit == gate_unit::percent && amount != 0;
        return is_relative ? 100 * amount / std::abs(measured.before) : amount;
    };
    gauged_change result{in_unit(measured.change)};
    double const beyond_limit =
        rule.above ? result.change - rule.limit : rule.limit - result.change;
    // In doubles, 0.90 less 0.91 is a little more than a fall of 0.01.
    constexpr double rounding = 1e-12;
    result.is_past_limit = beyond_limit > in_unit(rounding * std::abs(measured.before));
    if (measured.noise) {
        result.margin = in_unit(margin_at(error_rate, *measured.noise));
        result.is_beyond_noise = std::abs(result.change) > *result.margin;
        result.is_surely_within_limit = beyond_limit + *result.margin <= 0;
    }
    return result;
}

inline std::string obstacle_to(gate const& rule, gated_figure const& figure, bool ignore_noise) {
    if (!figure.obstacle.empty()) {
        return figure.obstacle;
    }
    if (rule.unit != gate_unit::percent && rule.unit != figure.unit) {
        return gate_words::wrong_unit(figure.unit);
    }
    if (figure.has_steps && !figure.measured.noise && !ignore_noise) {
        return gate_words::too_few_steps;
    }
    if (rule.unit == gate_unit::percent && figure.measured.before == 0 &&
        figure.measured.change != 0) {
        return gate_words::was_zero;
    }
    return {};
}

/// The change in the ordinary steps, if it is past the limit and the mean leaves room for that.
inline std::optional<gauged_change> hidden_by_stalls(gate const& rule, gated_figure const& figure,
                                                     gauged_change const& mean, double error_rate) {
    if (!figure.ordinary || figure.ordinary->before == 0 || mean.is_surely_within_limit) {
        return std::nullopt;
    }
    auto const ordinary = gauge(rule, *figure.ordinary, error_rate);
    return ordinary.is_past_limit ? std::optional{ordinary} : std::nullopt;
}

inline gate_result judge_gate(gate const& rule, gated_figure const& figure,
                              diff_options const& options) {
    namespace words = gate_words;
    if (auto const obstacle = obstacle_to(rule, figure, options.ignore_noise); !obstacle.empty()) {
        return {rule.text, gate_verdict::not_judged, obstacle};
    }
    auto const mean = gauge(rule, figure.measured, options.error_rate);
    auto const say = [&](gate_verdict verdict, std::string const& more) {
        return gate_result{rule.text, verdict,
                           words::the_change_is(mean.change, rule.unit) + figure.remark + more};
    };
    // A limit that no change at all would break, as in `throughput<+5%`, demands a gain. Noise is
    // no excuse for lacking one.
    bool const demands_change = rule.above ? rule.limit < 0 : rule.limit > 0;
    bool const by_limit_alone = options.ignore_noise || demands_change || !mean.margin;
    if (mean.is_past_limit && (mean.is_beyond_noise || by_limit_alone)) {
        return say(gate_verdict::failed, mean.is_beyond_noise ? words::beyond_noise : "");
    }
    if (auto const ordinary = by_limit_alone
                                  ? std::nullopt
                                  : hidden_by_stalls(rule, figure, mean, options.error_rate)) {
        auto const shown = words::in_some_steps(ordinary->change, rule.unit, figure.ordinary_steps);
        return ordinary->is_beyond_noise
                   ? say(gate_verdict::failed, shown + words::beyond_noise)
                   : say(gate_verdict::not_judged,
                         shown + words::within_noise(ordinary->margin.value_or(*mean.margin),
                                                     rule.unit, figure.less_noise));
    }
    if (mean.is_past_limit) {
        return say(gate_verdict::not_judged,
                   words::within_noise(mean.margin.value_or(0), rule.unit, figure.less_noise));
    }
    if (!figure.doubt.empty()) {
        return say(gate_verdict::not_judged, words::but(figure.doubt));
    }
    return say(gate_verdict::passed,
               mean.margin ? words::could_have_seen(*mean.margin, rule.unit) : "");
}

} // namespace runlens::detail
