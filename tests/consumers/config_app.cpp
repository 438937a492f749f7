// app CONFIG: loads it into a struct, and prints the description of this run.

#include <runlens/config/load.hpp>
#include <runlens/format/json.hpp>
#include <runlens/run/describe_run.hpp>

#include <iostream>

struct training {
    double lr = 1e-3;
    int steps = 1000;
};

int main(int argc, char** argv) {
    auto const settings = runlens::load<training>(argv[argc - 1]);
    std::cout << runlens::to_json(runlens::describe_run(argc, argv, settings));
}
