// An analysis of your own, run over every rank in parallel: the longest pause in the device's work.

#include <runlens/format/text_table.hpp>
#include <runlens/job/map_traces.hpp>
#include <runlens/trace/events.hpp>

#include <algorithm>
#include <iostream>

struct pauses {
    int count = 0;
    runlens::nanoseconds longest_ns = 0;
};

pauses find_pauses(runlens::trace const& trace) {
    pauses found;
    for (auto const gap : runlens::gaps(runlens::device_work(trace))) {
        ++found.count;
        found.longest_ns = std::max(found.longest_ns, length(gap));
    }
    return found;
}

int main(int argc, char** argv) {
    try {
        std::cout << runlens::to_table(
            runlens::map_traces({argv + 1, argv + argc}, find_pauses).ranks);
    } catch (runlens::error const& failure) {
        std::cerr << failure.what() << '\n';
        return 2;
    }
}
