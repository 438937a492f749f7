#pragma once

// JSON Lines in two shapes: XLML's, with a run on each line, and a trainer's, with a step on each.

#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/cell_text.hpp>
#include <runlens/format/detail/json/json_value_parser.hpp>
#include <runlens/io/detail/next_line.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/metrics/detail/fault_counter.hpp>
#include <runlens/metrics/readers/detail/json_row.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline bool is_run_line(boost::json::object const& line) {
    auto const* const metrics = line.if_contains("metrics");
    return metrics != nullptr && metrics->is_object() &&
           (line.contains("dimensions") || line.size() == 1);
}

struct json_lines_content {
    std::vector<metric_run> runs{};
    bool has_run_per_line = false;
};

class json_lines_reader {
public:
    json_lines_reader(std::string file, metrics_options const& options, tag_filter const& filter,
                      std::vector<diagnostic>& diagnostics)
        : where_{.file = std::move(file), .line = 0}, options_{&options}, filter_{&filter},
          diagnostics_{&diagnostics}, parser_{options.limits}, steps_{options, filter} {}

    /// The first sound line decides the shape. A file whose first lines are all unsound is refused.
    json_lines_content read(read_window& input) && {
        constexpr std::int64_t most_bad_first_lines = 20;
        auto const first_diagnostic = diagnostics_->size();
        while (auto const line = next_line(input, options_->limits, where_)) {
            // Files that were joined may each have begun with a byte order mark.
            if (auto const text = without_byte_order_mark(*line); !trim(text).empty()) {
                read_line(text);
            }
            if (sound_lines_ == 0 && bad_lines_ >= most_bad_first_lines) {
                break;
            }
        }
        if (sound_lines_ == 0) {
            diagnostics_->resize(first_diagnostic);
            throw error{error_code::wrong_format,
                        bad_lines_ == 0 ? "no metrics: the file is empty"
                                        : "no metrics: expected JSON Lines (an object on each "
                                          "line), CSV with a step column, a TensorBoard event file "
                                          "or an XPlane profile",
                        {.file = where_.file}};
        }
        fault_counter{*diagnostics_}.note_ending(input.fault(), where_.file);
        if (!content_.has_run_per_line) {
            content_.runs.push_back(steps_.finish({where_.file}, *diagnostics_));
        }
        return std::move(content_);
    }

private:
    /// Each of the first bad lines is named; the rest are counted with the last of those.
    void note_bad_line(std::string const& message, char const* code = diagnostic_code::bad_line) {
        constexpr std::int64_t most_named = 20;
        if (++bad_lines_ <= most_named || !last_named_.contains(code)) {
            last_named_[code] = diagnostics_->size();
            diagnostics_->push_back({code, located(where_, message)});
        } else {
            ++(*diagnostics_)[last_named_[code]].count;
        }
    }

    void read_line(std::string_view text) {
        boost::system::error_code failure;
        auto const row = trim(text);
        auto const parsed =
            parser_.parse(row.ends_with("},") ? row.substr(0, row.size() - 1) : row, failure);
        auto const cut_line = std::exchange(cut_line_, std::nullopt);
        if (failure) {
            read_bad_line(text, failure.message());
            return;
        }
        if (!parsed.is_object()) {
            note_bad_line("not a JSON object; the line is skipped");
            return;
        }
        auto const& line = parsed.get_object();
        if (sound_lines_++ == 0) {
            content_.has_run_per_line = is_run_line(line);
            first_key_ = text.substr(0, text.find(':'));
        }
        if (content_.has_run_per_line) {
            add_run(line);
            return;
        }
        steps_.add(json_row(steps_, parsed));
        if (cut_line && steps_.went_back() && (*diagnostics_)[*cut_line].count == 1) {
            (*diagnostics_)[*cut_line].code =
                diagnostic_code::stray_text; // The line is of the abandoned branch.
            last_named_.erase(diagnostic_code::bad_line);
        }
    }

    /// A job that is killed leaves half a line, to which the next start may append its first row.
    void read_bad_line(std::string_view text, std::string const& why) {
        if (!contains_any_of(text, {"{", "}", "\":"})) {
            note_bad_line("it is no row; the line is skipped", diagnostic_code::stray_text);
            return;
        }
        note_bad_line("not valid JSON: " + why + "; skipped");
        cut_line_ = last_named_[diagnostic_code::bad_line];
        auto const next_row = text.find(first_key_, 1);
        if (!first_key_.empty() && next_row != std::string_view::npos &&
            text.rfind(first_key_) == next_row && text.starts_with(first_key_)) {
            read_line(text.substr(next_row));
        }
    }

    void add_run(boost::json::object const& line) {
        auto const* const metrics = line.if_contains("metrics");
        auto const* const dimensions = line.if_contains("dimensions");
        if (metrics == nullptr || !metrics->is_object()) {
            note_bad_line("it has no `metrics`, as the lines before it do; the line is skipped");
            return;
        }
        metrics_options const whole; // A run's single values have no warm-up and no series.
        row_collector run{whole, *filter_};
        run.add_at(0, json_row(run, *metrics));
        if (dimensions == nullptr || !dimensions->is_object()) {
            note_bad_line("it has no `dimensions`; its metrics are kept");
        } else {
            for (auto const& [name, value] : dimensions->get_object()) {
                run.add_at(0, {{.column = run.column(name), .text = cell_text(value)}});
            }
        }
        content_.runs.push_back(run.finish({to_string(where_)}, *diagnostics_));
    }

    location where_;
    metrics_options const* options_;
    tag_filter const* filter_;
    std::vector<diagnostic>* diagnostics_;
    json_value_parser parser_;
    row_collector steps_;
    json_lines_content content_;
    std::int64_t sound_lines_ = 0;
    std::int64_t bad_lines_ = 0;
    std::map<std::string_view, std::size_t> last_named_; // By code.
    std::optional<std::size_t> cut_line_; // The previous line's diagnostic, if that line was bad.
    std::string first_key_;               // With the brace before it.
};

} // namespace runlens::detail
