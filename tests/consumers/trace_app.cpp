// app TRACE: prints how long each device was idle.

#include <runlens/analysis/breakdown.hpp>
#include <runlens/trace/read_trace.hpp>

#include <iostream>

int main(int argc, char** argv) {
    auto const trace = runlens::read_trace(argv[argc - 1]);
    for (auto const& device : runlens::break_down(trace)) {
        std::cout << device.idle_ns << '\n';
    }
}
