// Look up ranks and devices in a registry
//
// A rank table gives a `device_registry`, which maps ranks to devices and back. Device ids start
// again on every server, so name the server too, by its place in the list.
//
// Link `runlens-config`. Read on in [devices](devices.md#rank-tables).

#include <runlens/core/error.hpp>
#include <runlens/device/rank_table.hpp>

#include <iostream>

int main() {
    auto const registry = runlens::load_rank_table("hccl.json").registry;
    auto const& device = registry.get(2);
    std::cout << "rank 2 is device " << device.device_id << " on " << device.server_ip.value()
              << '\n';
    std::cout << "device 1 of server 0 is rank " << registry.rank_of({.server = 0, .device_id = 1})
              << '\n';
    for (auto const& one : registry.all()) {
        if (one.server_ip == "10.0.0.2") {
            std::cout << "10.0.0.2 has rank " << one.rank_id << '\n';
        }
    }
    try {
        std::cout << registry.rank_of(1) << '\n';
    } catch (runlens::error const& failure) {
        std::cout << failure.what() << '\n';
    }
}
