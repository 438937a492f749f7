#pragma once

// The true breakdown, by a sweep that counts what is running: a different method from the
// library's unions, so that the two do not share a mistake.

#include "simulator.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace simulator {

enum class work_type : std::size_t { computation, communication, memory };

class device_history {
public:
    void add(work_type type, std::int64_t start, std::int64_t end) {
        edges_.push_back({start, type, +1});
        edges_.push_back({end, type, -1});
    }

    void fill_in(rank_truth& truth) {
        std::sort(edges_.begin(), edges_.end(), [](edge a, edge b) { return a.time < b.time; });
        truth.events = std::ssize(edges_) / 2;
        std::array<int, 3> running{};
        for (std::size_t i = 0; i + 1 < edges_.size(); ++i) {
            running.at(static_cast<std::size_t>(edges_[i].type)) += edges_[i].change;
            auto const [computing, communicating, copying] = running;
            auto const stretch = edges_[i + 1].time - edges_[i].time;
            truth.span_ns += stretch;
            truth.communication_ns += communicating > 0 ? stretch : 0;
            if (computing > 0) {
                truth.compute_ns += stretch;
            } else if (communicating > 0) {
                truth.exposed_communication_ns += stretch;
            } else {
                (copying > 0 ? truth.exposed_memory_ns : truth.idle_ns) += stretch;
            }
        }
        truth.busy_ns = truth.span_ns - truth.idle_ns;
    }

private:
    struct edge {
        std::int64_t time;
        work_type type;
        int change;
    };

    std::vector<edge> edges_;
};

} // namespace simulator
