// Load a config, change its parallel layout and save it
//
// `write_layout` changes the degrees that you name, and the values that follow from them. The saved
// file keeps its comments and spellings. A layout that cannot run is an error.
//
// Link `runlens-config`. Read on in [layouts](layouts.md) and [configs](configs.md).

#include <runlens/config/load.hpp>
#include <runlens/config/read_layout.hpp>
#include <runlens/config/save.hpp>
#include <runlens/config/write_layout.hpp>
#include <runlens/io/read_file.hpp>

#include <iostream>

int main() {
    auto settings = runlens::load_config("job.yaml");
    auto const before = runlens::read_layout(settings);
    auto const after = runlens::write_layout(settings, {.dp = 8, .tp = 2}).layout;
    std::cout << "from " << before.world_size.value() << " devices to " << after.world_size.value()
              << '\n';

    settings.set("optimizer.lr", 2e-4);
    runlens::save("job_dp8.yaml", settings);
    std::cout << runlens::read_file("job_dp8.yaml");
}
