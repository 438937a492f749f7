#pragma once

// A file that whole records are added to, for a program that must go on whatever the disk does.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/path.hpp>
#include <runlens/io/detail/file_errors.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens::detail {

class log_file {
public:
    /// Makes the file and its folders. That throws, unless it fails for want of space, which is
    /// noted and tried again.
    explicit log_file(std::filesystem::path const& path) : path_{expand_home(path)} {
        if (!open() && errno != ENOSPC && errno != EDQUOT) {
            throw_errno("cannot write", path_.string());
        }
    }

    log_file(log_file const&) = delete;
    log_file& operator=(log_file const&) = delete;

    ~log_file() { ::close(descriptor_); }

    /// While the disk refuses them, records wait in memory, up to a bound.
    void add(std::string_view record) {
        constexpr std::size_t most_waiting_bytes = std::size_t{16} << 20U;
        if (has_failed_ && waiting_.size() + record.size() > most_waiting_bytes) {
            ++records_lost_;
        } else {
            waiting_ += record;
        }
    }

    /// Hands the waiting records to the system, after which they outlive the process. What does not
    /// fit stays waiting, so a record that the disk cut is completed when there is room again.
    bool flush() {
        std::string_view rest = waiting_;
        while (!rest.empty() && (descriptor_ >= 0 || open())) {
            auto const count = ::write(descriptor_, rest.data(), rest.size());
            if (count > 0) {
                rest.remove_prefix(static_cast<std::size_t>(count));
            } else if (errno != EINTR) {
                break;
            }
        }
        has_failed_ = !rest.empty();
        if (has_failed_) {
            failure_ = std::generic_category().message(errno);
            ++failures_;
        }
        waiting_.erase(0, waiting_.size() - rest.size());
        return !has_failed_;
    }

    void report(std::vector<diagnostic>& diagnostics) const {
        if (failures_ > 0) {
            diagnostics.push_back({diagnostic_code::write_failed,
                                   path_.string() + ": cannot write: " + failure_, failures_});
        }
        if (records_lost_ > 0) {
            diagnostics.push_back({diagnostic_code::records_lost,
                                   path_.string() + ": a record was dropped while it could not be "
                                                    "written",
                                   records_lost_});
        }
    }

private:
    bool open() {
        constexpr mode_t as_umask_allows = 0666;
        std::error_code failure;
        std::filesystem::create_directories(path_.parent_path(), failure);
        descriptor_ =
            ::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, as_umask_allows);
        if (descriptor_ < 0 && errno == ENOENT && failure) {
            errno = failure.value(); // The folder's failure says more.
        }
        return descriptor_ >= 0;
    }

    std::filesystem::path path_;
    int descriptor_ = -1;
    std::string waiting_;
    bool has_failed_ = false;
    std::string failure_;
    std::int64_t failures_ = 0;
    std::int64_t records_lost_ = 0;
};

} // namespace runlens::detail
