#include "support/checks.hpp"
#include "support/files.hpp"

#include <runlens/metrics/collect_metrics.hpp>

#include <filesystem>
#include <string>

TEST_CASE("metrics are collected from one path, however it is spelt") {
    test::scratch_folder folder;
    auto const path = folder.write("log.csv", "step,loss\n1,2.5\n2,1.5\n");
    for (auto const& result :
         {runlens::collect_metrics(path), runlens::collect_metrics(path.string()),
          runlens::collect_metrics(path.c_str()), runlens::collect_metrics({path.c_str()})}) {
        CHECK(result.runs.at(0).metrics.at("loss") == 1.5);
    }
}
