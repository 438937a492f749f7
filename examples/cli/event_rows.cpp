// `trace --show events` and `host_events`.

#include "answers.hpp"
#include "console.hpp"
#include "reading.hpp"

#include <runlens/analysis/detail/event_cells.hpp>
#include <runlens/analysis/event_rows.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/csv.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/text_table.hpp>
#include <runlens/job/detail/held_traces.hpp>
#include <runlens/job/detail/rank_notes.hpp>
#include <runlens/job/for_each_rank.hpp>
#include <runlens/job/job_traces.hpp>
#include <runlens/job/map_traces.hpp>

namespace cli {
namespace {

/// Prints rows in parts as they come, so that memory does not grow with them.
class event_printer {
public:
    event_printer(trace_arguments const& arguments, std::span<std::string_view const> fields)
        : format_{arguments.common.format}, view_{arguments.views.front()},
          most_text_rows_{arguments.top.value_or(20)}, part_{.columns = {"rank"}} {
        for (auto const field : fields) {
            part_.columns.emplace_back(runlens::detail::event_column_name(field));
        }
    }

    template <class Row>
    void add(std::int64_t rank, Row const& event) {
        constexpr std::size_t rows_at_a_time = 4096;
        if (format_ == output_format::text && part_.rows.size() == most_text_rows_) {
            ++rows_not_shown_;
            return;
        }
        if (format_ != output_format::text && part_.rows.size() == rows_at_a_time) {
            print_part();
        }
        auto& cells = part_.rows.emplace_back();
        cells.reserve(part_.columns.size());
        cells.emplace_back(rank);
        runlens::for_each_field(event, [&](std::string_view /*name*/, auto const& field) {
            cells.push_back(runlens::to_value(field));
        });
    }

    void finish(std::vector<runlens::diagnostic> const& diagnostics) {
        print_part();
        if (format_ == output_format::json) {
            print_result("\n], \"diagnostics\": " + runlens::to_json(diagnostics) + "}\n");
        } else if (rows_not_shown_ > 0) {
            print_result(fmt::format("... and {} more; --format csv gives all\n", rows_not_shown_));
        }
    }

private:
    void print_part() {
        if (format_ == output_format::text) {
            print_result(to_text(part_));
        } else if (format_ == output_format::csv) {
            auto const text = to_csv(part_);
            print_result(std::string_view{text}.substr(is_first_ ? 0 : text.find('\n') + 1));
        } else {
            print_result(json_of_part());
        }
        part_.rows.clear();
        is_first_ = false;
    }

    [[nodiscard]] std::string json_of_part() const {
        auto text = is_first_
                        ? fmt::format(R"({{"schema": {}, "{}": [)", runlens::schema_version, view_)
                        : std::string{};
        char const* separator = is_first_ ? "\n" : ",\n";
        for (auto const& cells : part_.rows) {
            boost::json::object row;
            for (std::size_t i = 0; i < cells.size(); ++i) {
                row[part_.columns[i]] = cells[i];
            }
            text += std::exchange(separator, ",\n") + runlens::to_json(row, {.indent = 0});
        }
        return text;
    }

    output_format format_;
    std::string view_;
    std::size_t most_text_rows_;
    runlens::table part_;
    std::size_t rows_not_shown_ = 0;
    bool is_first_ = true;
};

} // namespace

void print_events(trace_arguments const& arguments) {
    if (arguments.views.size() > 1 || !arguments.export_file.empty()) {
        throw_bad_value("--show",
                        "events and host_events go with no other view, and with no --export");
    }
    if (arguments.common.format > output_format::csv) {
        throw_bad_value("--format", "events and host_events come as text, json or csv");
    }
    warn_if_unused(arguments.top && arguments.common.format != output_format::text, "--top",
                   "in JSON or CSV, which have every row");
    bool const is_of_devices = arguments.views.front() == "events";
    auto printer = is_of_devices
                       ? event_printer{arguments, runlens::field_names<runlens::device_event_row>}
                       : event_printer{arguments, runlens::field_names<runlens::host_event_row>};
    std::optional<status_line> status{std::in_place};
    auto const options = options_from(arguments, *status);
    std::vector<runlens::diagnostic> notes;
    auto const print_rank = [&](std::int64_t rank, runlens::trace source) {
        status.reset(); // All progress has been reported, and rows must not follow its line.
        runlens::trace_context const context{source, options.analysis};
        std::ranges::copy(runlens::detail::notes_on_selection(context), std::back_inserter(notes));
        auto const add = [&](auto const& event) { printer.add(rank, event); };
        if (is_of_devices) {
            for_each_device_event(context, build_call_tree(context), add);
        } else {
            for_each_host_event(context, build_call_tree(context), add);
        }
    };
    auto diagnostics = runlens::for_each_rank({arguments.paths.begin(), arguments.paths.end()},
                                              print_rank, options.job, options.ranks);
    diagnostics.insert(diagnostics.end(), notes.begin(), notes.end());
    printer.finish(diagnostics);
    report(diagnostics, arguments.common);
}

loaded_job load_job(trace_arguments const& arguments) {
    status_line status;
    auto const options = options_from(arguments, status);
    auto job = runlens::read_job({arguments.paths.begin(), arguments.paths.end()}, options.job);
    runlens::detail::keep_ranks(job, options.ranks);
    loaded_job loaded{.facts = {.world_size = job.world_size, .diagnostics = job.diagnostics},
                      .traces = job,
                      .analysis = options.analysis};
    for (auto const& [rank, origin, file, source, capture] : job.ranks) {
        loaded.facts.ranks.push_back({rank, file, source->format, source->base_time});
        std::ranges::copy(runlens::detail::notes_on_selection({*source, loaded.analysis}),
                          std::back_inserter(loaded.facts.diagnostics));
    }
    if (arguments.common.strict) {
        throw_if_any(loaded.facts.diagnostics);
    }
    return loaded;
}

} // namespace cli
