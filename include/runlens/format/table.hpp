#pragma once

/// @file
/// Turns structs into rows and columns.

#include <runlens/core/detail/struct_fields.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/format/representation.hpp>
#include <runlens/format/to_value.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace runlens {

/// Named columns of scalars; a list inside a row stays one cell. Print it with `to_text`, `<<` or
/// `to_csv`.
struct table {
    std::vector<std::string> columns{}; ///< The names are distinct in a table that `to_table` made.
    std::vector<boost::json::array> rows{}; ///< Each as long as `columns`.
};

/// One name for a nested column: `dur` and `sum` give `dur_sum`. Empty parts are passed over.
template <class Parts = std::initializer_list<std::string_view>>
std::string flatten_column_name(Parts const& parts) {
    std::string name;
    for (std::string_view const part : parts) {
        name += name.empty() || part.empty() ? "" : "_";
        name += part;
    }
    return name;
}

namespace detail {

class table_builder {
public:
    /// Adds the columns that the type alone implies, so that no data still gives a header.
    template <class T>
    void declare_columns() {
        if constexpr (form_of<T>() == form::optional) {
            declare_columns<typename T::value_type>();
        } else if constexpr (form_of<T>() == form::structure) {
            declare_fields<T>(std::make_index_sequence<field_names<T>.size()>{});
        } else if constexpr (form_of<T>() == form::custom) {
            declare_columns<std::decay_t<decltype(representation<T>::to(std::declval<T>()))>>();
        } else if constexpr (form_of<T>() != form::map && form_of<T>() != form::variant &&
                             form_of<T>() != form::json) {
            column();
        }
    }

    void add_row(boost::json::value const& row);

    table finish() &&;

private:
    template <class T, std::size_t... Index>
    void declare_fields(std::index_sequence<Index...> /*unused*/) {
        ((path_.emplace_back(field_names<T>[Index]),
          declare_columns<std::remove_cv_t<field_type<T, Index>>>(), path_.pop_back()),
         ...);
    }

    void add_cells(boost::json::value const& value);

    [[nodiscard]] bool has_columns_below_path() const;

    /// The column of `path_`. Two paths that flatten alike keep a column each: `a_b`, `a_b_2`.
    std::size_t column();

    std::vector<std::string> path_;
    std::map<std::vector<std::string>, std::size_t> indices_;
    std::set<std::string> taken_;
    std::vector<std::string> names_;
    std::vector<boost::json::array> rows_;
};

} // namespace detail

/// A row for each element of a range, or one row for anything else. Nested structs and maps become
/// columns with flattened names.
template <class T>
table to_table(T&& source) {
    using plain = std::remove_cvref_t<T>;
    constexpr auto form = detail::form_of<plain>();
    detail::table_builder builder;
    // A filtered view can be walked only when it is not const, which gives it no form of its own.
    if constexpr (form == detail::form::sequence ||
                  (form == detail::form::unsupported && detail::iterable<plain>)) {
        using row = detail::element_of<T>;
        builder.declare_columns<row>();
        for (auto&& item : source) {
            builder.add_row(runlens::to_value<row>(item));
        }
    } else if (auto const value = runlens::to_value(source); value.is_array()) {
        for (auto const& item : value.get_array()) {
            builder.add_row(item);
        }
    } else {
        builder.declare_columns<plain>();
        builder.add_row(value);
    }
    return std::move(builder).finish();
}

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/table.ipp>
#endif
