#pragma once

// What becomes of a rank's kernels when runs of them are replaced by fewer.

#include <runlens/analysis/detail/coefficients.hpp>
#include <runlens/replay/detail/models/kernel_list.hpp>
#include <runlens/trace/detail/kernel_traits.hpp>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string_view>
#include <vector>

namespace runlens::detail {

using kernel_run = std::vector<modelled_kernel*>;

/// Asks `test(name)` once for each label, since names are long and kernels are many.
template <class Test>
auto by_name(Test test) {
    return
        [test, known = std::vector<std::optional<bool>>{}](modelled_kernel const& kernel) mutable {
            known.resize(std::max<std::size_t>(known.size(), kernel.label_number + 1));
            auto& answer = known[kernel.label_number];
            return answer ? *answer : answer.emplace(test(kernel.name));
        };
}

/// Calls `visit(run, before, after)` for each longest run of computation that passes `belongs`,
/// with the kernels on its two sides, which may be null. Copies do not end a run.
template <class Test, class Visit>
void for_each_run(kernel_list& kernels, Test belongs, Visit visit) {
    kernel_run run;
    modelled_kernel const* before = nullptr;
    auto const end_run = [&](modelled_kernel const* after) {
        if (!run.empty()) {
            visit(run, before, after);
        }
        run.clear();
        before = after;
    };
    for (auto& kernel : kernels) {
        if (computes(kernel) && belongs(kernel)) {
            run.push_back(&kernel);
        } else if (computes(kernel)) {
            end_run(&kernel);
        }
    }
    end_run(nullptr);
}

/// A softmax, or one written out as an exponential, a sum and a division. That of a loss is not it.
inline bool holds_attentions_softmax(kernel_run const& run) {
    auto const has = [&](auto is_named) {
        return std::ranges::any_of(run, [&](auto const* one) { return is_named(one->name); });
    };
    auto const has_category = [&](kernel_category category) {
        return std::ranges::any_of(run,
                                   [&](auto* one) { return one->label->category == category; });
    };
    bool const has_softmax =
        has_category(kernel_category::reduction)
            ? has(is_exponential_kernel) && has(is_division_kernel)
            : has_category(kernel_category::normalization) && has(is_softmax_kernel);
    return has_softmax && !has(is_loss_kernel);
}

/// Calls `visit(run)` for the kernels between the two products of attention that is not fused.
template <class Visit>
void for_each_unfused_attention(kernel_list& kernels, Visit visit) {
    constexpr std::size_t longest_run = 14;
    auto const is_product = [](modelled_kernel const* kernel) {
        return kernel != nullptr && kernel->label->category == kernel_category::matmul;
    };
    for_each_run(
        kernels, [](auto const& kernel) { return is_light_work(kernel.label->category); },
        [&](kernel_run const& run, auto const* before, auto const* after) {
            if (is_product(before) && is_product(after) && run.size() <= longest_run &&
                holds_attentions_softmax(run)) {
                visit(run);
            }
        });
}

/// The scores never reach memory, so the passes over them go. The products take as long as before.
inline void fuse_attention(kernel_list& kernels) {
    for_each_unfused_attention(kernels, [](kernel_run const& run) {
        for (auto* const kernel : run) {
            remove_kernel(*kernel);
        }
    });
}

/// Each distinct kernel is one operation on all the weights. Fused, they share one pass over the
/// weights, the gradients and as many states as so many operations suggest.
inline void fuse_optimizer(kernel_list& kernels) {
    auto is_eager = by_name(is_eager_kernel);
    for_each_run(
        kernels, [&](auto const& one) { return one.label->updates_weights && is_eager(one); },
        [](kernel_run const& run, auto const* /*before*/, auto const* /*after*/) {
            std::set<symbol> operations;
            double work = 0;
            for (auto const* const kernel : run) {
                operations.insert(kernel->label->name);
                work += std::max(kernel->time - coefficients::shortest_kernel, 0.0);
            }
            auto const count = static_cast<double>(operations.size());
            auto const left = std::min(count + 2, coefficients::tensors_of_fused_optimizer) /
                              (count * coefficients::tensors_per_optimizer_kernel);
            auto& first = *run.front();
            first.time =
                std::min(first.time, coefficients::shortest_kernel) + work * std::min(left, 1.0);
            for (std::size_t i = 1; i < run.size(); ++i) {
                remove_kernel(*run[i]);
            }
        });
}

/// A fused kernel reads and writes its tensors once, as the longest of those that it replaces did.
inline void compile_model(kernel_list& kernels) {
    constexpr std::size_t most = coefficients::kernels_per_fusion;
    auto is_eager = by_name(is_eager_kernel);
    auto const is_fusable = [&](modelled_kernel const& kernel) {
        return is_light_work(kernel.label->category) && !kernel.label->updates_weights &&
               is_eager(kernel);
    };
    for_each_run(kernels, is_fusable,
                 [](kernel_run const& run, auto const* /*before*/, auto const* /*after*/) {
                     for (std::size_t i = 0; i < run.size(); ++i) {
                         auto& fused = *run[i - i % most];
                         fused.time = std::max(fused.time, run[i]->time);
                         fused.is_fused = true;
                         if (i % most > 0) {
                             remove_kernel(*run[i]);
                         }
                     }
                 });
}

} // namespace runlens::detail
