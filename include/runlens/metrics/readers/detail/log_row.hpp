#pragma once

// A row of a text log, before it is sorted into series.

#include <runlens/trace/symbol_table.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// One with neither a number nor a text is null. One with both is text that spells a number.
struct log_cell {
    symbol column = 0;
    std::optional<double> number{};
    std::optional<std::string> text{};
};

using log_row = std::vector<log_cell>;
using stepped_row = std::pair<std::int64_t, log_row>;

} // namespace runlens::detail
