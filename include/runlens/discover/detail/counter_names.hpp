#pragma once

// What trainers call the columns that count their progress.

#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

enum class counter_kind {
    step,
    logger_step, ///< wandb's `_step`, which counts the calls to it.
    epoch,
    doubtful, ///< Such as `batch`, which may also be a size.
};

struct counter {
    counter_kind kind = counter_kind::step;
    /// Of a row's counters, the one with the least is its step.
    std::size_t preference = 0;
};

/// As `max_steps` or `total_epochs`.
inline bool names_a_total(std::string_view name) {
    auto letters = to_lower(name);
    std::erase_if(letters, [](char c) { return !is_letter(c); });
    return std::ranges::any_of(word_list{"max", "total"}, [&](std::string_view word) {
        return letters.starts_with(word) &&
               is_any_of(letters.substr(word.size()),
                         {"step", "steps", "iter", "iters", "iterations", "epoch", "epochs"});
    });
}

/// Capitals, spaces and punctuation do not matter, and neither does a prefix such as `train/`.
inline std::optional<counter> counter_named(std::string_view name) {
    struct spelling {
        std::string_view letters;
        counter_kind kind = counter_kind::step;
    };
    static constexpr auto spellings = std::to_array<spelling>({
        {"step"},
        {"globalstep"},
        {"globalsteps"},
        {"currentstep"},
        {"currentsteps"},
        {"stepnum"},
        {"stepnumber"},
        {"trainstep"},
        {"trainingstep"},
        {"iteration"},
        {"trainingiteration"},
        {"iter"},
        {"iternum"},
        {"numupdates"},
        {"totaltimesteps"},
        {"timestep"},
        {"_step", counter_kind::logger_step},
        {"epoch", counter_kind::epoch},
        {"episode", counter_kind::epoch},
        {"steps", counter_kind::doubtful},
        {"iterations", counter_kind::doubtful},
        {"iters", counter_kind::doubtful},
        {"timesteps", counter_kind::doubtful},
        {"update", counter_kind::doubtful},
        {"batchidx", counter_kind::doubtful},
        {"batch", counter_kind::doubtful},
    });
    // A column of values such as `430/438` may be named for both parts.
    if (auto const last = name.rfind('/');
        last != std::string_view::npos && names_a_total(name.substr(last + 1))) {
        name = name.substr(0, last);
    }
    auto const slash = name.rfind('/');
    auto const prefix = to_lower(slash == std::string_view::npos ? "" : name.substr(0, slash));
    auto letters = to_lower(name.substr(slash + 1));
    if (letters != "_step") {
        std::erase_if(letters, [](char c) { return contains("_-. #", {&c, 1}); });
    }
    // `time/step` is how long a step took.
    if (!prefix.empty() && !prefix.starts_with("train") &&
        !starts_with_any_of(letters, {"global", "total"})) {
        return std::nullopt;
    }
    auto const* const found = std::ranges::find(spellings, letters, &spelling::letters);
    if (found == spellings.end()) {
        return std::nullopt;
    }
    return counter{found->kind, static_cast<std::size_t>(found - spellings.begin())};
}

inline bool is_step_name(std::string_view name) {
    auto const found = counter_named(name);
    return found && (found->kind == counter_kind::step || found->kind == counter_kind::logger_step);
}

/// Whether a file that has this column is surely a log.
inline bool is_step_or_epoch_name(std::string_view name) {
    auto const found = counter_named(name);
    return found && found->kind != counter_kind::doubtful;
}

/// Whether the column tells how far a run has come, and not how well it does.
inline bool is_progress_name(std::string_view name) {
    return contains_any_of(to_lower(name), {"step", "iter", "epoch", "time", "elapsed", "remaining",
                                            "percent", "progress"});
}

} // namespace runlens::detail
