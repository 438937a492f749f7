#pragma once

// Turns the rows of a trainer's log into points, whichever format they were written in.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/logged_number.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/counter_names.hpp>
#include <runlens/metrics/detail/run_collector.hpp>
#include <runlens/metrics/readers/detail/continued_steps.hpp>
#include <runlens/metrics/readers/detail/labelled_series.hpp>
#include <runlens/metrics/readers/detail/log_row.hpp>
#include <runlens/metrics/readers/detail/numbered_labels.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// What a row that counts only epochs is placed at.
enum class epoch_rows { at_their_epoch, at_their_index };

class row_collector {
public:
    row_collector(metrics_options const& options, tag_filter const& filter,
                  epoch_rows placing = epoch_rows::at_their_index)
        : run_{options, filter, log_shape::rows}, placing_{placing} {}

    /// Rows mostly repeat their columns in order, so the one that came next before is tried first.
    symbol column(std::string_view name) {
        if (latest_column_ < columns_.size() &&
            columns_[columns_[latest_column_].next].name == name) {
            return latest_column_ = columns_[latest_column_].next;
        }
        auto const id = run_.id_of(name);
        while (columns_.size() <= id) {
            columns_.push_back(meaning_of(run_.name_of(static_cast<symbol>(columns_.size()))));
        }
        columns_[latest_column_].next = id;
        return latest_column_ = id;
    }

    [[nodiscard]] std::string name_of(symbol column) const { return run_.name_of(column); }

    [[nodiscard]] bool counts(symbol column) const { return columns_[column].counts.has_value(); }

    [[nodiscard]] bool has_points(std::string_view name) {
        place_waiting_rows();
        auto const id = column(name);
        return run_.tag(id).point_count > 0 || labels_.is_divided(id);
    }

    void note_left_out(symbol column, char const* what) { run_.tag(column).left_out = what; }

    /// Whether the latest row began again at a step that the log had passed.
    [[nodiscard]] bool went_back() const { return went_back_; }

    [[nodiscard]] bool has_counter(log_row const& row) const { return counter_in(row) != nullptr; }

    /// A row with no step of its own, such as an evaluation, belongs to the latest one.
    void add(log_row row) {
        auto const step = step_of(row);
        went_back_ = step < std::exchange(previous_step_, step);
        name_the_value(row);
        closing_step_ = is_closing(row) ? std::optional{step} : std::nullopt;
        ++row_count_;
        is_only_step_ = is_only_step_ && step == first_step_.value_or(step);
        first_step_ = first_step_.value_or(step);
        find_labels(row);
        for (auto const& [column, label] : row_labels_) {
            labels_.survey(column, columns_[column].labels, label);
        }
        if (row_count_ <= rows_surveyed_ahead) {
            waiting_.emplace_back(step, std::move(row));
            return;
        }
        if (!waiting_.empty()) {
            place_waiting_rows();
            find_labels(row);
        }
        place(step, row);
    }

    /// Turns `split=val, tag=loss, value=0.5` into `val/loss=0.5`, if the row measures nothing
    /// else.
    void name_the_value(log_row& row) {
        auto* const value = cell_for(row, long_form_part::value);
        auto const* const name = cell_for(row, long_form_part::name);
        if (value == nullptr || name == nullptr || !name->text ||
            std::ranges::any_of(
                row, [&](auto const& cell) { return &cell != value && is_measure(cell); })) {
            return;
        }
        auto const* const split = cell_for(row, long_form_part::split);
        auto const prefix = split != nullptr && split->text ? *split->text + '/' : "";
        auto named = std::move(*value);
        named.column = column(prefix + *name->text);
        std::erase_if(row, [&](log_cell const& cell) {
            return columns_[cell.column].part != long_form_part::none;
        });
        row.push_back(std::move(named));
    }

    void add_at(std::int64_t step, log_row const& row) {
        for (auto const& cell : row) {
            auto& state = run_.tag(cell.column);
            if (cell.number && cell.text) {
                run_.add_number_in_text(state, {step, *cell.number}, *cell.text);
            } else if (cell.number) {
                run_.add_point(state, {step, *cell.number});
            } else if (cell.text) {
                run_collector::add_dimension(state, *cell.text);
            } else {
                run_collector::add_null(state, step);
            }
        }
    }

    metric_run finish(metric_source source, std::vector<diagnostic>& diagnostics) {
        place_waiting_rows();
        if (steps_.has_continued()) {
            diagnostics.push_back({diagnostic_code::steps_continued,
                                   source.location + ": its steps start again in each epoch, and "
                                                     "are numbered on from the epoch before"});
        }
        if (closing_step_ && run_.forget_nulls_from(*closing_step_)) {
            diagnostics.push_back({diagnostic_code::closing_row,
                                   source.location + ": every metric of its last row is null, so "
                                                     "that row is taken to close the log"});
        }
        return run_.finish({std::move(source)}, diagnostics);
    }

private:
    /// Only after some rows is it clear whether the text in a column recurs, as labels do.
    static constexpr std::int64_t rows_surveyed_ahead = 256;

    /// What a column holds in a log with one row for each metric.
    enum class long_form_part { none, name, split, value };

    struct column_meaning {
        std::optional<counter> counts{};
        bool is_progress = false;
        long_form_part part = long_form_part::none;
        label_kind labels = label_kind::never;
        std::string name{};
        symbol next = 0; ///< The column that was last asked for after this one.
    };

    static long_form_part part_named(std::string const& name) {
        if (is_any_of(name, {"tag", "name", "metric", "metric_name", "metric name", "metric_key",
                             "key", "variable"})) {
            return long_form_part::name;
        }
        if (is_any_of(name, {"split", "phase", "stage", "subset", "mode"})) {
            return long_form_part::split;
        }
        return is_any_of(name, {"value", "metric_value", "metric value"}) ? long_form_part::value
                                                                          : long_form_part::none;
    }

    static column_meaning meaning_of(std::string_view name) {
        auto const counts = counter_named(name);
        return {counts, counts || is_progress_name(name), part_named(to_lower(name)),
                counts ? label_kind::never : label_kind_of(name), std::string{name}};
    }

    [[nodiscard]] counter counter_of(log_cell const& cell) const {
        return columns_[cell.column].counts.value_or(counter{});
    }

    [[nodiscard]] bool is_count(log_cell const& cell) const {
        if (!columns_[cell.column].counts || !cell.number) {
            return false;
        }
        bool const is_whole = *cell.number == std::trunc(*cell.number);
        return std::abs(*cell.number) < static_cast<double>(continued_steps::greatest_step) &&
               (is_whole || counter_of(cell).kind == counter_kind::epoch);
    }

    [[nodiscard]] log_cell const* counter_in(log_row const& row) const {
        log_cell const* best = nullptr;
        for (auto const& cell : row) {
            if (is_count(cell) &&
                (best == nullptr || counter_of(cell).preference < counter_of(*best).preference)) {
                best = &cell;
            }
        }
        return best;
    }

    [[nodiscard]] std::optional<double> epoch_in(log_row const& row) const {
        auto const epoch = std::ranges::find_if(row, [&](log_cell const& cell) {
            return is_count(cell) && counter_of(cell).kind == counter_kind::epoch;
        });
        return epoch == row.end() ? std::nullopt : epoch->number;
    }

    /// Once a log has shown a step, its other counters no longer place a row.
    std::int64_t step_of(log_row const& row) {
        if (auto const* const cell = counter_in(row)) {
            auto const kind = counter_of(*cell).kind;
            counts_steps_ = counts_steps_ || kind == counter_kind::step;
            bool const is_passed_over =
                (counts_steps_ && kind != counter_kind::step) ||
                (kind == counter_kind::epoch && placing_ == epoch_rows::at_their_index);
            if (!is_passed_over) {
                auto const logged = static_cast<std::int64_t>(cell->number.value_or(0));
                latest_step_ = steps_.step_for(logged, epoch_in(row));
            }
        }
        return latest_step_.value_or(row_count_);
    }

    log_cell* cell_for(log_row& row, long_form_part part) const {
        auto const found = std::ranges::find_if(
            row, [&](log_cell const& cell) { return columns_[cell.column].part == part; });
        return found == row.end() ? nullptr : &*found;
    }

    [[nodiscard]] bool is_measure(log_cell const& cell) const {
        return cell.number && !columns_[cell.column].is_progress;
    }

    [[nodiscard]] std::optional<std::string> label_of(log_cell const& cell) const {
        auto const kind = columns_[cell.column].labels;
        if (cell.number) {
            bool const is_id = kind == label_kind::cycling ||
                               (kind != label_kind::never && kind != label_kind::if_text &&
                                *cell.number == std::trunc(*cell.number));
            return is_id ? std::optional{fmt::format("{}_{}", name_of(cell.column), *cell.number)}
                         : std::nullopt;
        }
        if (!cell.text || kind == label_kind::never ||
            (kind == label_kind::if_text &&
             (!could_be_label(*cell.text) || stands_for_nothing(*cell.text)))) {
            return std::nullopt;
        }
        return names_a_split(*cell.text) ? to_lower(*cell.text) : *cell.text;
    }

    /// Of the first row's figures, the first that cycles; but not the only one, nor a micro-batch's
    /// number, whose rows are one series.
    void find_cycling_label() {
        auto const& first = waiting_.front().second;
        auto const is_candidate = [&](log_cell const& cell) {
            return cell.number && columns_[cell.column].labels == label_kind::if_text &&
                   !contains_any_of(to_lower(name_of(cell.column)), {"step", "batch", "accum"});
        };
        if (labels_.has_several() || std::ranges::count_if(first, is_candidate) < 2) {
            return;
        }
        for (auto const& cell : first) {
            if (is_candidate(cell) && cycles_within_steps(waiting_, cell.column)) {
                columns_[cell.column].labels = label_kind::cycling;
                labels_.survey(cell.column, label_kind::cycling, label_of(cell).value());
                return;
            }
        }
    }

    void place_waiting_rows() {
        if (!waiting_.empty()) {
            find_cycling_label();
        }
        for (auto& [step, row] : std::exchange(waiting_, {})) {
            find_labels(row);
            place(step, row);
        }
    }

    void find_labels(log_row const& row) {
        row_labels_.clear();
        for (auto const& cell : row) {
            if (auto label = label_of(cell)) {
                row_labels_.emplace_back(cell.column, std::move(*label));
            }
        }
    }

    /// `row_labels_` must be those of `row`.
    void place(std::int64_t step, log_row& row) {
        for (auto const& cell : row) {
            if (!cell.number && cell.text && !stands_for_nothing(*cell.text)) {
                note_left_out(cell.column, left_out_words::has_text);
            }
        }
        if (labels_.is_in_use()) {
            keep_labels_apart(step, row);
        }
        add_at(step, row);
    }

    void keep_labels_apart(std::int64_t step, log_row& row) {
        labels_.begin_row(row_labels_, is_only_step_);
        for (auto& cell : row) {
            if (counts(cell.column) || (cell.number && label_of(cell))) {
                continue;
            }
            if (cell.number) {
                cell.column = labels_.series_for(cell.column, step, run_);
            } else if (!cell.text) {
                cell.column = labels_.series_for_null(cell.column);
            } else if (!stands_for_nothing(*cell.text) && labels_.is_divided(cell.column)) {
                note_left_out(labels_.series_for_null(cell.column), left_out_words::has_text);
            }
        }
    }

    /// One null alone could as well be a NaN.
    [[nodiscard]] bool is_closing(log_row const& row) const {
        auto const is_null = [](log_cell const& cell) { return !cell.number && !cell.text; };
        return std::ranges::count_if(row, is_null) >= 2 &&
               std::ranges::none_of(row, [&](auto const& cell) { return is_measure(cell); });
    }

    run_collector run_;
    epoch_rows placing_;
    std::vector<column_meaning> columns_; // By symbol.
    symbol latest_column_ = 0;
    continued_steps steps_;
    labelled_series labels_;
    row_labels row_labels_; // Of the row in hand; a member, so that rows do not allocate.
    std::vector<stepped_row> waiting_;
    std::optional<std::int64_t> first_step_;
    bool is_only_step_ = true;
    bool went_back_ = false;
    std::int64_t previous_step_ = 0;
    bool counts_steps_ = false;
    std::optional<std::int64_t> latest_step_;
    std::optional<std::int64_t> closing_step_;
    std::int64_t row_count_ = 0;
};

} // namespace runlens::detail
