// Built by g++ with no macro, and linked with examples/describe_run.cu from nvcc. This file has
// TOML and no YAML, that one the reverse, and neither may get the other's functions.

#include <runlens/config/load.hpp>
#include <runlens/device/cuda.hpp>
#include <runlens/format/boost_json_source.hpp>

#include <iostream>

namespace {

struct report_at_start {
    report_at_start() {
        std::cout
            << "g++: "
            << runlens::parse_config("steps = 9", runlens::file_format::toml).get<int>("steps")
            << " steps, " << runlens::query_gpus().arch_list.size() << " architectures\n";
    }
} const reporter;

} // namespace
