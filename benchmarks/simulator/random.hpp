#pragma once

#include <cstdint>
#include <random>

namespace simulator {

/// The standard's engines give the same numbers everywhere; its distributions do not.
class random_source {
public:
    random_source(std::uint64_t seed, std::uint64_t stream) {
        std::seed_seq sequence{seed, seed >> 32U, stream};
        engine_.seed(sequence);
    }

    /// In [0, 1).
    double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

    /// A bell curve with mean 0 and deviation 1: the sum of three uniform numbers, scaled.
    double bell() { return (uniform() + uniform() + uniform() - 1.5) * 2; }

private:
    std::mt19937_64 engine_;
};

} // namespace simulator
