#pragma once

#include <runlens/core/path.hpp>
#include <runlens/io/atomic_file.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/detail/output_target.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

namespace runlens {

RUNLENS_INLINE atomic_file::atomic_file(std::filesystem::path const& path)
    : name_{path.string()}, target_{detail::expand_home(path)} {
    if (auto const open_already = detail::descriptor_named_by(target_)) {
        descriptor_ = ::fcntl(*open_already, F_DUPFD_CLOEXEC, 0);
        check(descriptor_ >= 0);
        return;
    }
    target_ = detail::final_target(target_);
    struct stat existing {};
    bool const exists = ::stat(target_.c_str(), &existing) == 0;
    // Any other failure, such as a loop of links, must not lead to the path being replaced.
    check(exists || errno == ENOENT);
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

RUNLENS_INLINE atomic_file::~atomic_file() {
    ::close(descriptor_);
    if (!temporary_.empty()) {
        ::unlink(temporary_.c_str());
    }
}

RUNLENS_INLINE void atomic_file::write(std::string_view bytes) {
    while (!bytes.empty()) {
        auto const count = ::write(descriptor_, bytes.data(), bytes.size());
        check(count >= 0 || errno == EINTR);
        bytes.remove_prefix(count > 0 ? static_cast<std::size_t>(count) : 0);
    }
}

RUNLENS_INLINE void atomic_file::commit() {
    if (is_nameless_ || !temporary_.empty()) {
        check(::fsync(descriptor_) == 0 || errno == EINVAL);
        if (std::exchange(is_nameless_, false)) {
            check(take_temporary_name([&](char const* name) {
                return ::linkat(AT_FDCWD, descriptor_path().c_str(), AT_FDCWD, name,
                                AT_SYMLINK_FOLLOW) == 0;
            }));
        }
        check(::rename(temporary_.c_str(), target_.c_str()) == 0);
        temporary_.clear();
    }
}

RUNLENS_INLINE void atomic_file::check(bool succeeded) const {
    if (!succeeded) {
        detail::throw_errno("cannot write", name_);
    }
}

RUNLENS_INLINE void atomic_file::open_temporary() {
    // Any failure here comes up again, by name, when the file is opened.
    std::error_code failure;
    std::filesystem::create_directories(target_.parent_path(), failure);
#if defined(O_TMPFILE)
    descriptor_ =
        ::open((target_.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    is_nameless_ = descriptor_ >= 0 && ::access(descriptor_path().c_str(), F_OK) == 0;
    if (is_nameless_) {
        return;
    }
    ::close(descriptor_);
#endif
    take_temporary_name([&](char const* name) {
        descriptor_ = ::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        return descriptor_ >= 0;
    });
}

RUNLENS_INLINE void write_file(std::filesystem::path const& path, std::string_view bytes) {
    atomic_file file{path};
    file.write(bytes);
    file.commit();
}

} // namespace runlens
