#pragma once

// What the databases of both profilers keep in their rows.

#include <runlens/io/detail/database.hpp>
#include <runlens/trace/time_interval.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

/// The first two columns are the start and the end.
inline std::optional<interval> span_of(database_row row) {
    auto const start = row.number(0);
    auto const end = row.number(1);
    return start && end ? std::optional{interval{*start, *end}} : std::nullopt;
}

/// Texts by their ids. One that is not there is empty.
class string_table {
public:
    string_table() = default;

    string_table(database& source, std::string const& table, std::string_view text_column) {
        source.select(table, {"id", text_column}, {},
                      [&](database_row row) { texts_[row.number(0).value_or(-1)] = row.text(1); });
    }

    [[nodiscard]] std::string_view operator[](std::optional<std::int64_t> id) const {
        auto const entry = id ? texts_.find(*id) : texts_.end();
        return entry == texts_.end() ? std::string_view{} : entry->second;
    }

private:
    boost::unordered_flat_map<std::int64_t, std::string> texts_;
};

} // namespace runlens::detail
