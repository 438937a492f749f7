// Compiled by nvcc, and linked with host_unit.cpp from g++. Only that file can read TOML.

#include <runlens/config/load.hpp>
#include <runlens/config/rank_mapping.hpp>
#include <runlens/config/save.hpp>
#include <runlens/config/write_layout.hpp>

#include <iostream>
#include <optional>

int steps_in_toml(char const* text);

struct optimizer {
    double lr = 1e-3;
    std::optional<int> warmup;
};

struct training {
    optimizer optim;
    int steps = 1000;
};

__global__ void scale(float* weights, float rate) {
    weights[threadIdx.x] *= rate;
}

int main() {
    using runlens::file_format;
    auto const from_yaml =
        runlens::parse_config("optim: {lr: 3e-4}", file_format::yaml).as<training>();
    auto const from_json =
        runlens::parse_config(R"({"steps": 7})", file_format::json).as<training>();
    std::cout << from_yaml.optim.lr << ' ' << from_json.steps << ' ' << steps_in_toml("steps = 9")
              << '\n';
    try {
        runlens::parse_config("steps = 9", file_format::toml);
    } catch (runlens::error const& failure) {
        std::cout << failure.what() << '\n';
    }
}
