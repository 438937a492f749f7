#pragma once

#include <runlens/trace/readers/detail/chrome/chrome_parts.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_reader.hpp>

#include <algorithm>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace test {

/// All that a reader put into the trace, with its ids.
inline std::string contents_of(runlens::trace const& read) {
    std::ostringstream out;
    auto const print = [&](std::string_view name, auto const& column) {
        out << '\n' << name;
        for (auto const value : column) {
            out << ' ' << static_cast<std::int64_t>(value);
        }
    };
    auto const print_rows = [&](auto const& rows) {
        for (auto const& row : rows) {
            runlens::for_each_field(row, [&](auto /*name*/, auto field) { out << ' ' << field; });
        }
    };
    runlens::for_each_field(read.events, print);
    runlens::for_each_field(read.arguments, print);
    runlens::for_each_field(read.correlations, print);
    print_rows(read.tracks);
    print_rows(read.device_events);
    print_rows(read.flow_starts);
    print_rows(read.flow_ends);
    for (runlens::symbol id = 0; id < read.symbols.size(); ++id) {
        out << '\n' << read.symbols[id];
    }
    for (auto const& found : read.diagnostics) {
        out << '\n' << found.message << found.count;
    }
    out << read.metadata << read.rank.value_or(-1) << read.world_size.value_or(-1)
        << read.base_time.value_or(-1);
    return out.str();
}

/// The trace's contents or the error, when parts of a JSON text begin at `starts`.
inline std::string read_with_parts_at(std::string_view text, std::vector<std::uint64_t> starts) {
    runlens::memory_source whole{text};
    auto const open = [text](std::uint64_t start) {
        return std::make_unique<runlens::memory_source>(text.substr(start));
    };
    try {
        return contents_of(runlens::detail::read_in_parts({"input", {}, std::string{text}}, whole,
                                                          {}, {std::move(starts), open}));
    } catch (runlens::error const& failure) {
        return failure.what();
    }
}

/// Every place at which a part might be begun.
inline std::vector<std::uint64_t> likely_event_ends(std::string_view text) {
    std::vector<std::uint64_t> ends{0};
    while (auto const next = runlens::detail::likely_event_end(text.substr(ends.back()))) {
        ends.push_back(ends.back() + *next);
    }
    ends.erase(ends.begin());
    return ends;
}

} // namespace test
