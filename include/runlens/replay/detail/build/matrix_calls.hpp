#pragma once

// The number format and the arithmetic intensity of the operator that launched a product, a
// convolution or attention.

#include <runlens/analysis/detail/costed_calls.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/trace/number_format.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <optional>

namespace runlens::detail {

struct matrix_call {
    std::optional<number_format> format{};
    float intensity = 0; ///< Operations for each element read or written; 0 without shapes.
};

class matrix_calls {
public:
    explicit matrix_calls(interpreted_trace const& facts) : tree_{&facts.tree()} {
        auto const keep = [&](costed_call const& call) {
            by_owner_[call.row] = {call.cost.format, intensity_of(call.cost)};
        };
        call_coster{facts, *tree_}.for_each_call(keep, /*only_matrix_work=*/true);
    }

    [[nodiscard]] matrix_call of(device_event const& work) const {
        for (auto row = work.row; row != no_event; row = tree_->parent[row]) {
            if (auto const found = by_owner_.find(row); found != by_owner_.end()) {
                return found->second;
            }
        }
        return {};
    }

private:
    static float intensity_of(operation_cost const& cost) {
        auto const flops = static_cast<double>(cost.flops.value().value_or(0));
        auto const bytes = static_cast<double>(cost.bytes.value().value_or(0));
        if (!cost.format || bytes == 0) {
            return 0;
        }
        auto const elements = bytes / static_cast<double>(bytes_of_format(*cost.format));
        return static_cast<float>(flops * cost.useful_share / elements);
    }

    call_tree const* tree_;
    boost::unordered_flat_map<event_row, matrix_call> by_owner_;
};

} // namespace runlens::detail
