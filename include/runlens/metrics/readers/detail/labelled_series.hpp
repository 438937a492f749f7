#pragma once

// Keeps series apart that fill one column of a log, and that a label in another column tells apart.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/metrics/detail/run_collector.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline bool names_a_split(std::string_view text) {
    return text.size() <= std::string_view{"validation"}.size() &&
           is_any_of(to_lower(text), {"train", "training", "val", "valid", "validation", "eval",
                                      "evaluation", "dev", "holdout", "test"});
}

/// What the name of a column says of the labels in it.
enum class label_kind {
    never,   ///< The column holds steps or times.
    if_text, ///< The column holds labels if it holds text that recurs.
    always,  ///< Even a number in it is a label, such as a seed.
    subject, ///< Likewise, and it says what was measured, so its labels need share no step.
    cycling, ///< The column's numbers were seen to tell apart the rows of each step.
    of_start ///< Likewise, but a restart may change it, as it does a job's id.
};

inline label_kind label_kind_of(std::string_view column) {
    auto const lower = to_lower(column);
    std::string_view name = lower;
    for (std::string_view const suffix : {"_id", "_idx", "_index", "_name"}) {
        name.remove_suffix(name.ends_with(suffix) ? suffix.size() : 0);
    }
    if (is_any_of(name, {"dataset", "dataloader", "benchmark", "task", "split", "fold"})) {
        return label_kind::subject;
    }
    if (is_any_of(name, {"seed", "rank", "local_rank", "global_rank", "worker", "trial"})) {
        return label_kind::always;
    }
    if (is_any_of(name, {"run", "job", "slurm_job", "pid", "host", "hostname", "session", "attempt",
                         "restart", "resumed"})) {
        return label_kind::of_start;
    }
    return is_progress_name(name) || name == "date" ? label_kind::never : label_kind::if_text;
}

/// A time, a date or a fraction is no label, whatever its column is called.
inline bool could_be_label(std::string_view text) {
    constexpr std::size_t longest_label = 100;
    auto const colon = text.find(':');
    bool const is_time = colon != std::string_view::npos && colon > 0 && is_digit(text[colon - 1]);
    return text.size() <= longest_label && !is_time && !consists_of(text, "0123456789/-. ");
}

/// By column.
using row_labels = std::vector<std::pair<symbol, std::string>>;

class labelled_series {
public:
    /// Learns which columns have labels that recur. Give it each row ahead of `begin_row`.
    void survey(symbol column, label_kind kind, std::string_view text) {
        constexpr std::size_t most_labels = 1024;
        auto& seen = surveys_[column];
        seen.kind = kind;
        ++seen.rows;
        if (seen.labels.size() >= most_labels) {
            seen.kind = kind == label_kind::if_text ? label_kind::never : kind;
        } else if (!seen.labels.contains(text)) {
            seen.labels.emplace(text);
        }
    }

    [[nodiscard]] bool is_in_use() const { return !surveys_.empty(); }

    [[nodiscard]] bool has_several() const {
        return std::ranges::any_of(surveys_, [](auto const& entry) {
            return entry.second.labels.size() > 1 && recurs(entry.second);
        });
    }

    /// Where all rows have one step, no label has a reason to recur.
    void begin_row(row_labels const& labels, bool is_only_step) {
        is_only_step_ = is_only_step;
        if (labels == *labels_) {
            return;
        }
        constexpr std::size_t most_remembered = 1024;
        if (known_labels_.size() >= most_remembered) {
            known_labels_.clear();
        }
        auto& known = known_labels_[labels];
        if (!known) {
            known = std::make_shared<row_labels const>(labels);
        }
        labels_ = known;
    }

    /// Where this row's value goes. A column keeps its name until it repeats a step under another
    /// label, or two splits fill it. From then on each label has a series, such as `val/loss`.
    symbol series_for(symbol column, std::int64_t step, run_collector& run) {
        uses_.resize(std::max<std::size_t>(uses_.size(), column + 1));
        auto& use = uses_[column];
        auto* own = &series_of(use, column, step, run);
        if (own->labels != labels_ && add_dividers(use, *own, step)) {
            for (auto& [prefix, old] : std::exchange(use.series, {})) {
                auto const new_prefix = prefix_of(use, *old.labels);
                if (new_prefix != prefix) {
                    old.id = run.rename(old.id, name_for(use, *old.labels, column, run));
                }
                use.series.emplace(new_prefix, std::move(old));
            }
            own = &series_of(use, column, step, run);
        }
        if (own->labels != labels_) {
            own->labels = labels_;
        }
        own->latest_step = step;
        return own->id;
    }

    [[nodiscard]] bool is_divided(symbol column) const {
        return column < uses_.size() && !uses_[column].dividers.empty();
    }

    /// A null begins no series, as it may stand for a column that only other rows fill.
    [[nodiscard]] symbol series_for_null(symbol column) const {
        if (column >= uses_.size()) {
            return column;
        }
        auto const& use = uses_[column];
        auto const found = use.series.find(prefix_of(use, *labels_));
        return found == use.series.end() ? column : found->second.id;
    }

private:
    struct column_survey {
        label_kind kind = label_kind::if_text;
        std::size_t rows = 0;
        std::set<std::string, std::less<>> labels{};
    };

    struct one_series {
        symbol id = 0;
        std::shared_ptr<row_labels const> labels{}; ///< Of its latest row.
        std::int64_t first_step = 0;
        std::int64_t latest_step = 0;
    };

    struct column_use {
        std::set<symbol> dividers{};                ///< The columns whose labels tell its series.
        std::map<std::string, one_series> series{}; ///< By prefix.
    };

    static bool recurs(column_survey const& seen) {
        return seen.labels.size() < seen.rows && seen.labels.size() <= 1 + seen.rows / 2;
    }

    static std::string_view label_in(row_labels const& labels, symbol column) {
        auto const found = std::ranges::find(labels, column, &row_labels::value_type::first);
        return found == labels.end() ? std::string_view{} : found->second;
    }

    static std::string prefix_of(column_use const& use, row_labels const& labels) {
        std::string prefix;
        for (auto const divider : use.dividers) {
            if (auto const label = label_in(labels, divider); !label.empty()) {
                prefix.append(label) += '/';
            }
        }
        return prefix;
    }

    static std::string name_for(column_use const& use, row_labels labels, symbol column,
                                run_collector const& run) {
        for (auto& [divider, label] : labels) {
            label = redact_logged_text(run.name_of(divider), label);
        }
        return prefix_of(use, labels) + run.name_of(column);
    }

    one_series& series_of(column_use& use, symbol column, std::int64_t step,
                          run_collector& run) const {
        if (use.dividers.empty() && !use.series.empty()) {
            return use.series.begin()->second;
        }
        auto const prefix = prefix_of(use, *labels_);
        auto const [entry, is_new] = use.series.try_emplace(prefix);
        if (is_new && prefix.empty()) {
            // Rows with no label may have filled it before the log's first label.
            auto const& steps = run.tag(column).steps;
            entry->second = steps.count() > 0
                                ? one_series{column, std::make_shared<row_labels const>(),
                                             steps.first_step(), steps.latest_step()}
                                : one_series{column, labels_, step, step};
        } else if (is_new) {
            entry->second = {run.unused_id(name_for(use, *labels_, column, run)), labels_, step,
                             step};
        }
        return entry->second;
    }

    [[nodiscard]] bool divides(column_survey const& seen, one_series const& series,
                               std::string_view before, std::string_view now,
                               std::int64_t step) const {
        if (before == now) {
            return false;
        }
        if (step > series.latest_step) {
            return (names_a_split(before) && names_a_split(now)) ||
                   (seen.kind == label_kind::subject && !before.empty() && !now.empty() &&
                    recurs(seen));
        }
        if (seen.kind == label_kind::of_start) {
            return step <= series.first_step;
        }
        if (seen.kind == label_kind::if_text && (recurs(seen) || is_only_step_)) {
            return true;
        }
        return (seen.kind != label_kind::if_text && seen.kind != label_kind::never) ||
               names_a_split(before) || names_a_split(now);
    }

    /// One column is enough to tell this row from the series, so the surest is taken.
    bool add_dividers(column_use& use, one_series const& series, std::int64_t step) const {
        std::optional<std::pair<std::size_t, symbol>> best;
        for (auto const& [column, seen] : surveys_) {
            std::pair const candidate{seen.labels.size(), column};
            if (!use.dividers.contains(column) && (!best || candidate < *best) &&
                divides(seen, series, label_in(*series.labels, column), label_in(*labels_, column),
                        step)) {
                best = candidate;
            }
        }
        return best && use.dividers.insert(best->second).second;
    }

    std::map<symbol, column_survey> surveys_;
    std::vector<column_use> uses_; // By symbol.
    std::shared_ptr<row_labels const> labels_ = std::make_shared<row_labels const>();
    /// Labels that come back get the pointer that they had, so their series see no change.
    std::map<row_labels, std::shared_ptr<row_labels const>> known_labels_;
    bool is_only_step_ = false;
};

} // namespace runlens::detail
