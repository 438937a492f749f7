#pragma once

#include <runlens/config/detail/dialects/axolotl.hpp>
#include <runlens/config/detail/dialects/deepspeed.hpp>
#include <runlens/config/detail/dialects/maxtext.hpp>
#include <runlens/config/detail/dialects/megatron.hpp>
#include <runlens/config/detail/dialects/mindformers.hpp>
#include <runlens/config/detail/dialects/torchtitan.hpp>
#include <runlens/config/layout_dialect.hpp>

#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<layout_dialect> builtin_dialects() {
    return {detail::mindformers_dialect(), detail::torchtitan_dialect(), detail::nemo_dialect(),
            detail::megatron_dialect(),    detail::deepspeed_dialect(),  detail::axolotl_dialect(),
            detail::maxtext_dialect()};
}

} // namespace runlens
