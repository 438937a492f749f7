#pragma once

// The diagnostics of matching collectives.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>

#include <cstdint>
#include <string_view>

namespace runlens::detail {

/// `file` and `kind` are those of the first of the `calls`.
inline diagnostic collectives_unmatched(std::string_view file, std::string_view kind,
                                        std::int64_t calls) {
    return {
        diagnostic_code::collectives_unmatched,
        fmt::format("{}: a call of {} has no match on another rank, and is not judged", file, kind),
        calls};
}

inline diagnostic groups_mixed(std::int64_t collectives) {
    return {diagnostic_code::groups_mixed,
            "the traces name no process groups, and a rank left a collective before another had "
            "arrived; they are probably in different groups, so waits, clocks and predictions are "
            "unreliable",
            collectives};
}

} // namespace runlens::detail
