#pragma once

#include <runlens/core/path.hpp>
#include <runlens/device/launcher.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/logging/detail/event_records.hpp>
#include <runlens/logging/metric_log.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

RUNLENS_INLINE metric_log::metric_log(std::filesystem::path const& folder,
                                      metric_log_options options)
    : flush_interval_{options.flush_interval} {
    auto const rank = options.rank ? *options.rank : detect_launch().rank.value_or(0);
    auto const own = rank == 0 ? folder : folder / ("rank-" + std::to_string(rank));
    if (options.tensorboard) {
        events_.emplace(own / detail::new_event_file_name()).add(detail::version_record());
    }
    if (options.json_lines) {
        auto const path = detail::expand_home(own) / "metrics.jsonl";
        lines_.emplace(path).add(detail::ends_in_mid_line(path) ? "\n" : "");
    }
    flush();
}

RUNLENS_INLINE metric_log::~metric_log() {
    try {
        flush();
    } catch (...) { // Only memory can have run out, and nothing more can be done about it here.
        return;
    }
}

RUNLENS_INLINE void metric_log::add(std::int64_t step, std::string_view name, double value) {
    std::scoped_lock const lock{mutex_};
    add_point(step, name, value);
    flush_if_due();
}

RUNLENS_INLINE bool metric_log::flush() {
    std::scoped_lock const lock{mutex_};
    return flush_files();
}

RUNLENS_INLINE std::vector<diagnostic> metric_log::diagnostics() const {
    std::scoped_lock const lock{mutex_};
    std::vector<diagnostic> found;
    for (auto const* const file : {&events_, &lines_}) {
        if (*file) {
            (*file)->report(found);
        }
    }
    return found;
}

RUNLENS_INLINE void metric_log::add_point(std::int64_t step, std::string_view given_name,
                                          double value) {
    if (given_name == "step" && value == static_cast<double>(step)) {
        return;
    }
    // Protocol Buffers refuse a name that is not UTF-8.
    auto const name = given_name == "step" ? "step_" : printable(given_name);
    if (events_) {
        events_->add(detail::scalar_record(step, name, value));
    }
    if (lines_) {
        if (line_.is_ended_by(step, name)) {
            lines_->add(line_.take());
        }
        line_.add(step, name, value);
    }
    ++unflushed_points_;
}

RUNLENS_INLINE void metric_log::add_tree(std::int64_t step, std::string const& name,
                                         boost::json::value const& tree) {
    auto const prefix = name.empty() ? name : name + '/';
    if (tree.is_number()) {
        add_point(step, name, tree.to_number<double>());
    } else if (tree.is_bool()) {
        add_point(step, name, tree.get_bool() ? 1 : 0);
    } else if (tree.is_object()) {
        for (auto const& member : tree.get_object()) {
            add_tree(step, prefix + std::string{member.key()}, member.value());
        }
    } else if (tree.is_array()) {
        for (std::size_t i = 0; i < tree.get_array().size(); ++i) {
            add_tree(step, prefix + std::to_string(i), tree.get_array()[i]);
        }
    }
}

RUNLENS_INLINE void metric_log::flush_if_due() {
    constexpr std::size_t most_unflushed_points = 10'000;
    if (unflushed_points_ >= most_unflushed_points ||
        clock::now() - last_flush_ >= flush_interval_) {
        flush_files();
    }
}

RUNLENS_INLINE bool metric_log::flush_files() {
    last_flush_ = clock::now();
    unflushed_points_ = 0;
    bool is_written = !events_ || events_->flush();
    if (lines_) {
        lines_->add(line_.take());
        is_written = lines_->flush() && is_written;
    }
    return is_written;
}

} // namespace runlens
