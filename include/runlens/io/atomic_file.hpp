#pragma once

/// @file
/// Writes files so that no reader sees half of one.

#include <runlens/core/detail/build_mode.hpp>

#include <unistd.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace runlens {

/// Writes under a temporary name and renames on `commit`, so that the path holds either the old
/// file or the whole new one. Missing folders are made. An existing file keeps its permissions, and
/// a symbolic link keeps pointing at it. A pipe or a device is written directly, and so is an open
/// descriptor such as `/dev/stdout`, at its own position. Where the file system allows, the file
/// has no name at all until then, so that a process that is killed leaves nothing.
class atomic_file {
public:
    /// Leaves what is at `path` alone for now. Throws an `error` if it cannot be written.
    explicit atomic_file(std::filesystem::path const& path);

    /// @{
    /// @brief The file owns its descriptor, so it cannot be copied.
    atomic_file(atomic_file const&) = delete;
    atomic_file& operator=(atomic_file const&) = delete;
    /// @}

    /// Without a commit, what was written is thrown away.
    ~atomic_file();

    /// Appends all the bytes, unbuffered, or throws an `error`.
    void write(std::string_view bytes);

    /// Syncs the file to disk and puts it in place. Call it once, after the last write.
    void commit();

private:
    void check(bool succeeded) const;

    void open_temporary();

    [[nodiscard]] std::string descriptor_path() const {
        return "/proc/self/fd/" + std::to_string(descriptor_);
    }

    /// Tries names beside the target until `create(name)` finds one free.
    template <class Create>
    bool take_temporary_name(Create create) {
        for (int attempt = 0; attempt == 0 || errno == EEXIST; ++attempt) {
            auto const name = target_.parent_path() / (".runlens-" + std::to_string(::getpid()) +
                                                       "-" + std::to_string(attempt) + ".tmp");
            if (create(name.c_str())) {
                temporary_ = name;
                return true;
            }
        }
        return false;
    }

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
    bool is_nameless_ = false;
};

/// Replaces the file in one step, as `atomic_file` does.
void write_file(std::filesystem::path const& path, std::string_view bytes);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/io/atomic_file.ipp>
#endif
