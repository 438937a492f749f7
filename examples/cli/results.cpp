#include "results.hpp"

#include "console.hpp"

#include <runlens/format/csv.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/text_table.hpp>

namespace cli {

void print_json(boost::json::object const& result,
                std::vector<runlens::diagnostic> const& diagnostics) {
    boost::json::object whole{{"schema", runlens::schema_version}};
    whole.insert(result.begin(), result.end());
    whole["diagnostics"] = runlens::to_value(diagnostics);
    print_result(runlens::to_json(whole) + '\n');
}

void print_record(boost::json::object const& result,
                  std::vector<runlens::diagnostic> const& diagnostics, output_format format) {
    if (format == output_format::json) {
        print_json(result, diagnostics);
        return;
    }
    auto const table = runlens::to_table(result);
    print_result(format == output_format::csv ? runlens::to_csv(table)
                                              : runlens::to_field_list(table));
}

} // namespace cli
