#pragma once

// The temporary folder through which the tool and the hook in a command's Python speak.

#include <runlens/core/environment.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace cli {

struct hook_settings {
    std::int64_t steps_to_wait = 3;
    std::int64_t steps_to_profile = 5;
    bool keeps_memory_stacks = false;
};

class hook_folder {
public:
    /// Throws if the hook cannot be written. `output` is the run's folder.
    hook_folder(hook_settings const& settings, std::filesystem::path const& output);
    hook_folder(hook_folder const&) = delete;
    hook_folder& operator=(hook_folder const&) = delete;
    ~hook_folder();

    /// `variables`, with the hook first on Python's path.
    [[nodiscard]] runlens::environment added_to(runlens::environment variables) const;

    /// What some process noted under that name.
    [[nodiscard]] std::optional<std::string> note(std::string const& name) const;

    /// Why no step was recorded, by the notes.
    [[nodiscard]] std::string why_no_trace() const;

private:
    std::filesystem::path path_;
    hook_settings settings_;
};

} // namespace cli
