#include "results.hpp"

#include "console.hpp"

#include <runlens/format/csv.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/text_table.hpp>
#include <runlens/report/html.hpp>

namespace cli {

void print_as(output_format format, result_forms const& forms) {
    switch (format) {
    case output_format::text:
        return print_result(to_text(forms.shown()));
    case output_format::json:
        return print_result(forms.json());
    case output_format::csv:
        return print_result(to_csv(forms.csv()));
    case output_format::markdown:
        return print_result(to_markdown(forms.shown()));
    case output_format::html:
        return print_result(to_html(forms.shown()));
    }
}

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
