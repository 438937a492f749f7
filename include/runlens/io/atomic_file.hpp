#pragma once

#include <runlens/core/path.hpp>
#include <runlens/io/byte_source.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens {

/// Writes under a temporary name and renames on `commit`, so that the path holds either the old
/// file or the whole new one. Missing folders are made. An existing file keeps its permissions, and
/// a symbolic link keeps pointing at it. A pipe or a device is written directly.
class atomic_file {
public:
    explicit atomic_file(std::filesystem::path const& path)
        : name_{path.string()}, target_{detail::expand_home(path)} {
        struct stat existing {};
        bool const exists = ::stat(target_.c_str(), &existing) == 0;
        if (exists && !S_ISREG(existing.st_mode)) {
            descriptor_ = ::open(target_.c_str(), O_WRONLY | O_CLOEXEC);
        } else if (!exists || ::access(target_.c_str(), W_OK) == 0) {
            open_temporary();
            if (exists && descriptor_ >= 0) {
                ::fchmod(descriptor_, existing.st_mode);
            }
        }
        check(descriptor_ >= 0);
    }

    atomic_file(atomic_file const&) = delete;
    atomic_file& operator=(atomic_file const&) = delete;

    /// Without a commit, what was written is thrown away.
    ~atomic_file() {
        ::close(descriptor_);
        if (!temporary_.empty()) {
            ::unlink(temporary_.c_str());
        }
    }

    void write(std::string_view bytes) {
        while (!bytes.empty()) {
            auto const count = ::write(descriptor_, bytes.data(), bytes.size());
            check(count >= 0 || errno == EINTR);
            bytes.remove_prefix(count > 0 ? static_cast<std::size_t>(count) : 0);
        }
    }

    void commit() {
        if (!temporary_.empty()) {
            check(::fsync(descriptor_) == 0 || errno == EINVAL);
            check(::rename(temporary_.c_str(), target_.c_str()) == 0);
            temporary_.clear();
        }
    }

private:
    void check(bool succeeded) const {
        if (!succeeded) {
            detail::throw_errno("cannot write", name_);
        }
    }

    void open_temporary() {
        std::error_code
            failure; // Any failure here comes up again, by name, when the file is opened.
        if (auto const real = std::filesystem::canonical(target_, failure); !failure) {
            target_ = real;
        }
        std::filesystem::create_directories(target_.parent_path(), failure);
        for (int attempt = 0; descriptor_ < 0 && (attempt == 0 || errno == EEXIST); ++attempt) {
            temporary_ = target_.parent_path() / (".runlens-" + std::to_string(::getpid()) + "-" +
                                                  std::to_string(attempt) + ".tmp");
            descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        }
    }

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
};

inline void write_file(std::filesystem::path const& path, std::string_view bytes) {
    atomic_file file{path};
    file.write(bytes);
    file.commit();
}

} // namespace runlens
