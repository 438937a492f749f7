#pragma once

#include <runlens/io/byte_source.hpp>
#include <runlens/job/detail/trace_files.hpp>
#include <runlens/job/job_options.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

namespace runlens::detail {

/// Adds up the progress of all workers.
class progress_meter {
public:
    progress_meter(std::vector<candidate_file> const& files, job_options const& options)
        : options_{&options}, state_{.files = files.size()} {
        for (auto const& file : files) {
            state_.bytes += file.bytes;
        }
    }

    void advance(std::uint64_t bytes, std::size_t files) {
        if (options_->on_progress) {
            std::scoped_lock const lock{mutex_};
            state_.bytes_done += bytes;
            state_.files_done += files;
            options_->on_progress(state_);
        }
    }

private:
    job_options const* options_;
    job_progress state_;
    std::mutex mutex_;
};

/// A file that reports its reads. `unreported` starts as its size, and is counted down.
class metered_file final : public byte_source {
public:
    metered_file(std::filesystem::path const& path, progress_meter& meter,
                 std::uint64_t& unreported)
        : file_{path}, meter_{&meter}, unreported_{&unreported} {}

    std::size_t read(std::span<char> buffer) override {
        auto const count = file_.read(buffer);
        auto const reported = std::min<std::uint64_t>(count, *unreported_);
        *unreported_ -= reported;
        meter_->advance(reported, 0);
        return count;
    }

private:
    file_source file_;
    progress_meter* meter_;
    std::uint64_t* unreported_;
};

} // namespace runlens::detail
