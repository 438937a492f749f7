#pragma once

// Joins the stores of a file's parts, which were read side by side. Symbols are numbered by their
// first use, so the result is the store that one reader would have made.

#include <runlens/core/detail/parallel_for.hpp>
#include <runlens/trace/detail/trace_draft.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace runlens::detail {

struct appended_store {
    trace* store = nullptr; ///< The store's columns are emptied.
    event_row first_row = 0;
    std::vector<symbol> symbols{}; ///< What each of its symbols is in the whole.
    std::vector<std::uint32_t> tracks{};
};

/// Gives the ids that the symbols of `later` have in `whole`.
inline std::vector<symbol> append_symbols_and_notes(trace_draft& whole, trace_draft const& later) {
    whole.records += later.records;
    check_record_count(whole);
    std::vector<symbol> ids;
    std::int64_t new_invalid_names = 0;
    for (symbol id = 0; id < later.store.symbols.size(); ++id) {
        auto const next_id = whole.store.symbols.size();
        ids.push_back(whole.store.symbols.intern(later.store.symbols[id]));
        new_invalid_names +=
            ids.back() == next_id && !is_valid_utf8(later.store.symbols[id]) ? 1 : 0;
    }
    for (auto found : later.log.diagnostics()) {
        if (found.code == enum_name(trace_fault::invalid_utf8)) {
            found.count = new_invalid_names; // A name counts once, whichever parts have it.
        }
        whole.log.append(found);
    }
    return ids;
}

/// Appends one column of each part, and frees it. `convert(part, value)` may change a value.
template <class Select, class Convert>
void append_column(trace& whole, std::vector<appended_store> const& parts, Select column_of,
                   Convert convert) {
    auto& column = column_of(whole);
    auto size = column.size();
    for (auto const& part : parts) {
        size += column_of(*part.store).size();
    }
    column.reserve(size);
    for (auto const& part : parts) {
        auto taken = std::move(column_of(*part.store));
        for (auto&& value : taken) {
            convert(part, value);
        }
        column.insert(column.end(), taken.begin(), taken.end());
    }
}

inline void append_arguments(argument_table& whole, std::vector<appended_store> const& parts) {
    for (auto const& part : parts) {
        auto const taken = std::move(part.store->arguments);
        for (std::size_t i = 0; i < taken.row.size(); ++i) {
            auto const value = taken.value[i];
            whole.row.push_back(part.first_row + taken.row[i]);
            whole.key.push_back(part.symbols[taken.key[i]]);
            whole.is_text.push_back(taken.is_text[i]);
            whole.value.push_back(taken.is_text[i] ? part.symbols[static_cast<symbol>(value)]
                                                   : value);
        }
    }
}

/// The columns are joined side by side. Roles and typed tables are made later, from the whole.
inline void append_stores(trace& whole, std::vector<appended_store> const& parts,
                          std::size_t threads) {
    using part = appended_store;
    std::vector<std::function<void()>> jobs{[&] { append_arguments(whole.arguments, parts); }};
    auto const join = [&](auto column_of, auto convert) {
        jobs.emplace_back(
            [&, column_of, convert] { append_column(whole, parts, column_of, convert); });
    };
    auto const as_it_is = [](part const&, auto const&) {};
    auto const as_symbol = [](part const& from, symbol& id) { id = from.symbols[id]; };
    auto const as_flow = [](part const& from, flow_point& point) {
        point.track = from.tracks[point.track];
        point.category = from.symbols[point.category];
    };
    // clang-format off
    join([](trace& of) -> auto& { return of.events.start; }, as_it_is);
    join([](trace& of) -> auto& { return of.events.duration; }, as_it_is);
    join([](trace& of) -> auto& { return of.events.kind; }, as_it_is);
    join([](trace& of) -> auto& { return of.events.name; }, as_symbol);
    join([](trace& of) -> auto& { return of.events.category; }, as_symbol);
    join([](trace& of) -> auto& { return of.events.track; },
         [](part const& from, std::uint32_t& lane) { lane = from.tracks[lane]; });
    join([](trace& of) -> auto& { return of.correlations.id; }, as_it_is);
    join([](trace& of) -> auto& { return of.correlations.row; },
         [](part const& from, event_row& row) { row += from.first_row; });
    join([](trace& of) -> auto& { return of.device_events; },
         [](part const& from, device_event& work) { work.row += from.first_row; });
    join([](trace& of) -> auto& { return of.flow_starts; }, as_flow);
    join([](trace& of) -> auto& { return of.flow_ends; }, as_flow);
    // clang-format on
    run_side_by_side(jobs, threads);
}

} // namespace runlens::detail
