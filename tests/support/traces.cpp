#include "support/traces.hpp"

#include <runlens/core/detail/fmt.hpp>
#include <runlens/trace/events.hpp>
#include <runlens/trace/read_trace.hpp>

namespace test {

std::string to_json(event_text const& event) {
    return fmt::format(
        R"({{"ph": "X", "cat": "{}", "name": "{}", "pid": {}, "tid": {}, "ts": {:.3f}, "dur": {:.3f}, "args": {{{}}}}})",
        event.cat, event.name, event.pid, event.tid, event.ts, event.dur, event.args);
}

event_text launch(int correlation, double ts, double dur, std::string name) {
    return {std::move(name), ts,  dur, fmt::format(R"("correlation": {})", correlation),
            "cuda_runtime",  100, 100};
}

event_text launched(int correlation, std::string name, double ts, double dur, int stream) {
    return {std::move(name), ts, dur,   fmt::format(R"("correlation": {})", correlation),
            "kernel",        0,  stream};
}

std::string document(std::vector<event_text> const& events, std::string const& members) {
    strings texts;
    for (auto const& event : events) {
        texts.push_back(to_json(event));
    }
    return fmt::format("{{{}\"traceEvents\": [\n{}\n]}}", members, fmt::join(texts, ",\n"));
}

runlens::trace read_bytes(runlens::byte_source& bytes, runlens::read_options const& options) {
    return runlens::read_trace(bytes, "case.json", options);
}

runlens::trace read_text(std::string_view text, runlens::read_options const& options) {
    runlens::memory_source bytes{text};
    return read_bytes(bytes, options);
}

strings event_names(runlens::trace const& trace) {
    strings names;
    for (auto const& event : runlens::all_events(trace)) {
        names.emplace_back(event.name.text);
    }
    return names;
}

simulated_rank simulate_rank(simulator::job const& job, int rank) {
    simulated_rank result;
    result.truth = job.record(rank, [&](std::string_view piece) { result.text += piece; });
    return result;
}

} // namespace test
