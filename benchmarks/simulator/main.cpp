// simulate FOLDER [NAME=VALUE]...: writes FOLDER/traces/rank-N.json.gz, and FOLDER/truth.json.
// With whole_run=true it adds a config and a metric log, as a trainer would.

#include "run_files.hpp"
#include "simulator.hpp"

#include <runlens/core/detail/parallel_for.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/core/worker_pool.hpp>
#include <runlens/format/json.hpp>
#include <runlens/io/atomic_file.hpp>

#include <zlib.h>

#include <filesystem>
#include <iostream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

namespace {

struct output_spec {
    bool gzip = true;
    bool whole_run = false;
};

struct job_truth {
    int schema = 1; // By this, runlens knows the file for its own.
    simulator::job_spec spec;
    std::vector<simulator::rank_truth> ranks;
};

/// Sets the field that `NAME=VALUE` names; false if `settings` has none.
template <class Settings>
bool apply(std::string const& setting, Settings& settings) {
    bool found = false;
    runlens::for_each_field(settings, [&](std::string_view name, auto& field) {
        if (setting.starts_with(std::string{name} + "=")) {
            std::istringstream value{setting.substr(name.size() + 1)};
            found = value >> std::boolalpha >> field && value.peek() == EOF;
        }
    });
    return found;
}

simulator::rank_truth write_rank(simulator::job const& job, int rank,
                                 std::filesystem::path const& folder, output_spec output) {
    auto const path =
        folder / ("rank-" + std::to_string(rank) + (output.gzip ? ".json.gz" : ".json"));
    std::unique_ptr<gzFile_s, decltype(&gzclose)> file{
        gzopen(path.c_str(), output.gzip ? "wb4" : "wbT"), gzclose};
    auto const check = [&](bool succeeded) {
        if (!succeeded) {
            throw std::runtime_error{"cannot write " + path.string()};
        }
    };
    check(file != nullptr);
    auto truth = job.record(rank, [&](std::string_view text) {
        check(gzfwrite(text.data(), 1, text.size(), file.get()) == text.size());
    });
    check(gzclose(file.release()) == Z_OK);
    return truth;
}

void simulate(std::vector<std::string> const& arguments) {
    job_truth truth;
    output_spec output;
    auto const usage = "usage: simulate FOLDER [NAME=VALUE]...; the defaults are " +
                       runlens::to_json(truth.spec, {.indent = 0}) + " and " +
                       runlens::to_json(output, {.indent = 0});
    if (arguments.empty() || arguments.front().starts_with('-')) {
        throw std::invalid_argument{usage};
    }
    for (auto setting = arguments.begin() + 1; setting != arguments.end(); ++setting) {
        if (!apply(*setting, truth.spec) && !apply(*setting, output)) {
            throw std::invalid_argument{"cannot apply '" + *setting + "'; " + usage};
        }
    }

    simulator::job const job{truth.spec};
    std::filesystem::path const folder = arguments.front();
    std::filesystem::create_directories(folder / "traces");
    truth.ranks.resize(static_cast<std::size_t>(truth.spec.ranks));
    runlens::detail::parallel_for(
        truth.ranks.size(), runlens::worker_count(truth.ranks.size(), 0), [&](std::size_t rank) {
            truth.ranks[rank] = write_rank(job, static_cast<int>(rank), folder / "traces", output);
        });
    runlens::write_file(folder / "truth.json", runlens::to_json(truth) + '\n');
    if (output.whole_run) {
        runlens::write_file(folder / "config.toml", simulator::config_text(truth.spec));
        runlens::write_file(folder / "metrics.jsonl", simulator::metrics_text(truth.spec));
    }
}

} // namespace

int main(int argc, char** argv) {
    try {
        simulate({argv + 1, argv + argc});
    } catch (std::exception const& failure) {
        std::cerr << failure.what() << '\n';
        return 2;
    }
}
