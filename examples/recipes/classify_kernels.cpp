// Classify kernels, merge intervals and shorten names
//
// These calls need no trace. An interval is any struct with `start` and `duration`, or with `start`
// and `end`, in integers.
//
// Link `runlens-trace`. The rules are in the [definitions](definitions.md#kernel-type).

#include <runlens/core/reflect.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/kernel_category.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/short_name.hpp>

#include <range/v3/view/filter.hpp>

#include <iostream>
#include <string>
#include <vector>

struct kernel {
    std::string name;
    runlens::nanoseconds start = 0;
    runlens::nanoseconds duration = 0;
};

int main() {
    std::vector<kernel> const kernels{{"void blas::gemm<128, float>(float*)", 0, 40},
                                      {"void nn::relu<4>(float*)", 30, 20},
                                      {"ncclDevKernel_AllReduce(ncclWork*)", 45, 30},
                                      {"void nn::adam<float>(float*)", 90, 10}};
    for (auto const& one : kernels) {
        auto const type = runlens::classify_kernel(one.name);
        auto const category = runlens::categorize_kernel(one.name);
        std::cout << runlens::short_name(one.name) << ": " << runlens::enum_name(type).value()
                  << ", " << runlens::enum_name(category).value() << '\n';
    }

    auto const computes = [](kernel const& one) {
        return runlens::classify_kernel(one.name) == runlens::kernel_type::computation;
    };
    for (auto const [start, end] :
         kernels | ranges::views::filter(computes) | runlens::merge_intervals) {
        std::cout << "computing in [" << start << ", " << end << ")\n";
    }
    std::cout << "busy for " << runlens::union_length(kernels) << " ns\n";
}
