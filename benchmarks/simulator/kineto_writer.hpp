#pragma once

// Writes events in the layout of Kineto's own output.

#include "simulator.hpp"

#include <runlens/core/detail/fmt.hpp>

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace simulator {

struct lane {
    int pid;
    int tid;
};

class kineto_writer {
public:
    kineto_writer(text_sink const& sink, int rank, int world_size, int device,
                  std::int64_t clock_offset)
        : sink_{&sink}, clock_offset_{clock_offset} {
        fmt::format_to(std::back_inserter(text_),
                       R"({{
  "schemaVersion": 1,
  "simulated": true,
  "deviceProperties": [
    {{"id": {}, "name": "Simulated GPU", "totalGlobalMem": 85899345920, "computeMajor": 8, "computeMinor": 0, "numSms": 108}}
  ],
  "distributedInfo": {{"backend": "nccl", "rank": {}, "world_size": {}}},
  "displayTimeUnit": "ms",
  "baseTimeNanoseconds": 1760000000000000000,
  "traceEvents": [)",
                       device, rank, world_size);
    }

    /// `arguments` are JSON members without their braces.
    void complete(std::string_view category, std::string_view name, lane where, std::int64_t start,
                  std::int64_t end, std::string_view arguments) {
        start += clock_offset_;
        end += clock_offset_;
        fmt::format_to(std::back_inserter(text_), R"(
  {{
    "ph": "X", "cat": "{}", "name": "{}", "pid": {}, "tid": {},
    "ts": {}.{:03}, "dur": {}.{:03},
    "args": {{
      {}
    }}
  }},)",
                       category, name, where.pid, where.tid, start / 1000, start % 1000,
                       (end - start) / 1000, (end - start) % 1000, arguments);
        if (constexpr std::size_t batch = std::size_t{1} << 20U; text_.size() > batch) {
            flush();
        }
    }

    /// `phase` is `s` or `f`.
    void flow(char phase, std::string_view category, std::int64_t id, lane where,
              std::int64_t time) {
        time += clock_offset_;
        fmt::format_to(std::back_inserter(text_), R"(
  {{
    "ph": "{0}", "id": {1}, "pid": {2}, "tid": {3}, "ts": {4}.{5:03},
    "cat": "{6}", "name": "{6}"{7}
  }},)",
                       phase, id, where.pid, where.tid, time / 1000, time % 1000, category,
                       phase == 'f' ? R"(, "bp": "e")" : "");
    }

    void finish(int host_pid) {
        fmt::format_to(std::back_inserter(text_), R"(
  {{"name": "process_name", "ph": "M", "pid": {}, "tid": 0, "args": {{"name": "python3"}}}}
  ],
  "traceName": "simulated"
}}
)",
                       host_pid);
        flush();
    }

private:
    void flush() {
        (*sink_)({text_.data(), text_.size()});
        text_.clear();
    }

    text_sink const* sink_;
    std::int64_t clock_offset_;
    fmt::memory_buffer text_;
};

} // namespace simulator
