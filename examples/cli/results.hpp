#pragma once

// Prints a command's result in the format that was asked for.

#include "arguments.hpp"

#include <runlens/core/diagnostic.hpp>
#include <runlens/format/table.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/report/presentation.hpp>

#include <boost/json/object.hpp>

#include <functional>
#include <string>
#include <vector>

namespace cli {

/// The forms of one result. Only that which was asked for is made.
struct result_forms {
    std::function<runlens::presentation()> shown{};
    std::function<std::string()> json{};
    std::function<runlens::table()> csv{};
};

void print_as(output_format format, result_forms const& forms);

template <class Struct>
void append_members(boost::json::object& target, Struct const& source) {
    auto const value = runlens::to_value(source);
    target.insert(value.as_object().begin(), value.as_object().end());
}

/// JSON, with `schema` first and `diagnostics` last.
void print_json(boost::json::object const& result,
                std::vector<runlens::diagnostic> const& diagnostics);

/// One record: JSON, one row of CSV, or a line of text per field.
void print_record(boost::json::object const& result,
                  std::vector<runlens::diagnostic> const& diagnostics, output_format format);

} // namespace cli
