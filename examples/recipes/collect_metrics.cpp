// Collect metrics by a metric config
//
// A metric config says which logs, event files and profiles to read. Its locations start at the
// working folder. With no config, call `runlens::collect_metrics("out")`.
//
// Link `runlens-metrics`. Read on in [metrics](metrics.md#metric-configs).

#include <runlens/config/load.hpp>
#include <runlens/metrics/collect_metrics.hpp>

#include <iostream>

int main() {
    auto const config = runlens::load<runlens::metric_config>("metrics.yaml");
    auto const result = runlens::run_metric_config(config);
    for (auto const& run : result.runs) {
        for (auto const& [name, value] : run.metrics) {
            std::cout << run.dimensions.at("model") << ": " << name << " = " << value << '\n';
        }
    }
    for (auto const& warning : result.diagnostics) {
        std::cerr << to_string(warning) << '\n';
    }
}
