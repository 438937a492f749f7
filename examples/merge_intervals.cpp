// The trace utilities work on any range of any struct, without the reader.

#include <runlens/trace/interval.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/short_name.hpp>

#include <range/v3/view/filter.hpp>
#include <range/v3/view/transform.hpp>

#include <iostream>
#include <string>
#include <vector>

struct kernel {
    std::string name;
    runlens::nanoseconds start = 0;
    runlens::nanoseconds duration = 0;
};

int main() {
    namespace views = ranges::views;
    std::vector<kernel> const kernels{{"void blas::gemm<128, float>(float*)", 0, 40},
                                      {"void nn::relu<4>(float*)", 30, 20},
                                      {"ncclDevKernel_AllReduce(ncclWork*)", 45, 30},
                                      {"void nn::adam<float>(float*)", 90, 10}};
    auto const computes = [](kernel const& k) {
        return runlens::classify_kernel(k.name) == runlens::kernel_type::computation;
    };

    for (auto const [start, end] : kernels | views::filter(computes) | runlens::merge_intervals) {
        std::cout << "computing in [" << start << ", " << end << ")\n";
    }
    std::cout << "busy for " << runlens::union_length(kernels) << " ns\n";
    for (auto const& name : kernels | views::transform(&kernel::name) | runlens::shorten_names) {
        std::cout << name << '\n';
    }
}
