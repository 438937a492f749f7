// load_config FILE [KEY=VALUE]...: reads YAML, JSON or TOML into a struct, and prints it back.

#include <runlens/config/load.hpp>
#include <runlens/config/save.hpp>

#include <iostream>
#include <optional>

struct optimizer {
    double lr = 1e-3;
    std::optional<int> warmup;
};

struct training {
    optimizer optim;
    int steps = 1000;
};

int main(int argc, char** argv) {
    try {
        auto settings = argc > 1 ? runlens::load_config(argv[1]) : runlens::config{};
        for (int i = 2; i < argc; ++i) {
            settings.apply_override(argv[i]);
        }
        std::cout << runlens::serialize(settings.as<training>(), runlens::file_format::yaml).text;
    } catch (runlens::error const& failure) {
        std::cerr << failure.what() << '\n';
        return 2;
    }
}
