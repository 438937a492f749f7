#pragma once

// Writes and reads small traces. The reader is compiled once, behind these functions.

#include "support/checks.hpp"

#include <runlens/io/byte_source.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace.hpp>

#include <simulator/simulator.hpp>

#include <string>
#include <string_view>

namespace test {

/// Times are microseconds, as in a file. `args` are JSON members without their braces.
struct event_text {
    std::string name = "gemm";
    double ts = 0;
    double dur = 1;
    std::string args{};
    std::string cat = "kernel";
    int pid = 0;
    int tid = 7;
};

std::string to_json(event_text const& event);

/// A runtime call on the host's thread.
event_text launch(int correlation, double ts, double dur = 1,
                  std::string name = "cudaLaunchKernel");

/// A kernel with a correlation id.
event_text launched(int correlation, std::string name, double ts, double dur, int stream = 7);

/// `members` come before `traceEvents`, and end with a comma.
std::string document(std::vector<event_text> const& events, std::string const& members = "");

runlens::trace read_bytes(runlens::byte_source& bytes, runlens::read_options const& options = {});
runlens::trace read_text(std::string_view text, runlens::read_options const& options = {});

inline runlens::trace trace_of(std::vector<event_text> const& events) {
    return read_text(document(events));
}

/// The names of the events that were not discarded, in file order.
strings event_names(runlens::trace const& trace);

struct simulated_rank {
    std::string text;
    simulator::rank_truth truth;
};

simulated_rank simulate_rank(simulator::job const& job, int rank);

} // namespace test
