// Prints the breakdown of every rank in a folder of traces.

#include <runlens/format/text_table.hpp>
#include <runlens/job/summarize_traces.hpp>

#include <iostream>

int main(int argc, char** argv) {
    try {
        for (auto const& rank : runlens::summarize_traces({argv + 1, argv + argc}).ranks) {
            std::cout << "rank " << rank.rank << '\n' << runlens::to_table(rank.devices);
        }
    } catch (runlens::error const& failure) {
        std::cerr << failure.what() << '\n';
        return 2;
    }
}
