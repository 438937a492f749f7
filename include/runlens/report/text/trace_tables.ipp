#pragma once

#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/report/text/trace_tables.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

/// Calls `visit(rows)` with the field of `rank` that has the view's name, or with no rows if that
/// view was not asked for.
template <class Visit>
void with_view(rank_summary const& rank, trace_view view, Visit visit) {
    for_each_field(rank, [&]<class Field>(std::string_view name, Field const& field) {
        if (name != enum_name(view)) {
            return;
        }
        if constexpr (form_of<Field>() == form::sequence) {
            visit(field);
        } else if constexpr (requires { field->begin(); }) {
            visit(field.value_or(typename Field::value_type{}));
        }
    });
}

} // namespace detail

RUNLENS_INLINE table view_table(trace_summary const& summary, trace_view view,
                                std::size_t rows_per_rank) {
    if (view == trace_view::collectives) {
        auto whole_job = to_table(summary.collectives);
        whole_job.rows.resize(std::min(whole_job.rows.size(), rows_per_rank));
        return whole_job;
    }
    detail::table_builder builder;
    std::vector<std::int64_t> ranks;
    for (auto const& rank : summary.ranks) {
        detail::with_view(rank, view, [&]<class Row>(std::vector<Row> const& rows) {
            builder.declare_columns<Row>();
            for (std::size_t i = 0; i < std::min(rows.size(), rows_per_rank); ++i) {
                builder.add_row(runlens::to_value(rows[i]));
                ranks.push_back(rank.rank);
            }
        });
    }
    auto result = std::move(builder).finish();
    result.columns.insert(result.columns.begin(), "rank");
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        result.rows[i].emplace(result.rows[i].begin(), ranks[i]);
    }
    return result;
}

} // namespace runlens
