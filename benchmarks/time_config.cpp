// time_config FILE: prints the median CPU seconds that one `load_config` of the file takes.

#include <runlens/config/load.hpp>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <vector>

int main(int argc, char** argv) {
    constexpr int loads_per_round = 50;
    std::vector<double> rounds(11);
    try {
        for (auto& seconds : rounds) {
            auto const start = std::clock();
            for (int i = 0; i < loads_per_round; ++i) {
                runlens::load_config(argc > 1 ? argv[1] : "");
            }
            seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / loads_per_round;
        }
    } catch (runlens::error const& failure) {
        std::cerr << failure.what() << '\n';
        return 2;
    }
    std::sort(rounds.begin(), rounds.end());
    std::cout << rounds[rounds.size() / 2] << '\n';
}
