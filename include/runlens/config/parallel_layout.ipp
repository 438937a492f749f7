#pragma once

#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/parallel_layout.hpp>
#include <runlens/core/reflect.hpp>

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

RUNLENS_INLINE void require_positive(parallel_layout const& layout) {
    for_each_field(layout, []<class Field>(std::string_view name, Field const& field) {
        if constexpr (std::is_same_v<Field, degree>) {
            require_positive(name, field);
        }
    });
}

} // namespace detail

RUNLENS_INLINE parallel_layout complete_layout(parallel_layout layout) {
    detail::require_positive(layout);
    detail::factor const dp{"dp", &layout.dp};
    detail::factor const tp{"tp", &layout.tp};
    detail::factor const cp{"cp", &layout.cp};
    for (int pass = 0; pass < 2; ++pass) { // Either equation may give the other its dp.
        detail::solve({"world_size", &layout.world_size}, {dp, tp, {"pp", &layout.pp}, cp});
        detail::solve({"global_batch_size", &layout.global_batch_size},
                      {dp,
                       {"micro_batch_size", &layout.micro_batch_size},
                       {"micro_batch_count", &layout.micro_batch_count},
                       {"micro_batch_interleave", &layout.micro_batch_interleave, false}});
    }
    detail::degree stage_ranks;
    detail::solve({"a stage", &stage_ranks}, {dp, tp, cp});
    if (stage_ranks && layout.ep && *stage_ranks % *layout.ep != 0) {
        detail::throw_layout("ep " + std::to_string(*layout.ep) +
                             " does not divide the ranks of a stage: " + factor_text(dp) + " x " +
                             factor_text(tp) + " x " + factor_text(cp) + " = " +
                             std::to_string(*stage_ranks));
    }
    detail::quotient({"dp x tp x cp =", stage_ranks},
                     {{"ep", layout.ep}, {"expert_tp", layout.expert_tp.value_or(1)}});
    return layout;
}

RUNLENS_INLINE std::vector<std::string> layout_advice(parallel_layout const& layout) {
    std::vector<std::string> advice;
    if (layout.micro_batch_count && layout.micro_batch_count < layout.pp) {
        advice.push_back("micro_batch_count " + std::to_string(*layout.micro_batch_count) +
                         " is less than pp " + std::to_string(*layout.pp) +
                         ", so the pipeline never fills; smaller micro-batches give more of them");
    }
    if (layout.vpp > 1 && layout.pp == 1) {
        advice.emplace_back("vpp is above 1, but there is no pipeline to interleave");
    }
    for (auto const& [name, value] :
         {std::pair{"tp ", layout.tp}, {"optimizer_shards ", layout.optimizer_shards}}) {
        if (value > 0 && !std::has_single_bit(static_cast<std::uint64_t>(*value))) {
            advice.push_back(name + std::to_string(*value) + " is not a power of two");
        }
    }
    if (layout.sequence_parallel == true && layout.cp > 1) {
        advice.emplace_back("sequence parallelism is on together with cp above 1");
    }
    return advice;
}

} // namespace runlens
