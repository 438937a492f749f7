// Describe a run with its GPUs
//
// `describe_run` records the command, your settings, the commit and the world size, and
// `query_gpus` adds the GPUs. With no GPU or driver the list is empty, as here, and `gpus.reason`
// says why.
//
// Link `runlens-config` and `runlens-cuda`. Read on in [devices](devices.md).

#include <runlens/config/save.hpp>
#include <runlens/device/cuda.hpp>
#include <runlens/run/describe_run.hpp>

#include <iostream>

struct training {
    double lr = 3e-4;
    int steps = 1000;
};

int main(int argc, char** argv) {
    auto const gpus = runlens::query_gpus();
    std::cout << gpus.devices.size() << " GPUs\n";
    for (auto const& gpu : gpus.devices) {
        std::cout << gpu.name.value_or("unnamed") << '\n';
    }

    auto const description = runlens::describe_run(
        argc, argv, training{}, {.random_seed = 7, .dataset = "c4.parquet", .gpus = gpus});
    runlens::save("out/description.json", description);
    std::cout << "seed " << description.random_seed.value() << ", data as "
              << description.data_format.value() << ", settings " << description.config.value()
              << '\n';
}
