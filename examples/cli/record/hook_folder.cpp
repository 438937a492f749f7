#include "hook_folder.hpp"

#include "hook_sources.hpp"

#include <runlens/core/detail/fmt.hpp>
#include <runlens/io/atomic_file.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/read_file.hpp>

#include <cstdlib>
#include <system_error>

namespace cli {

hook_folder::hook_folder(hook_settings const& settings, std::filesystem::path const& output)
    : settings_{settings} {
    auto name = absolute(std::filesystem::temp_directory_path() / "runlens-hook-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) {
        runlens::detail::throw_errno("cannot create", name);
    }
    path_ = name;
    try {
        for (auto const& [file, text] : hook_sources) {
            runlens::write_file(path_ / file, text);
        }
        runlens::write_file(path_ / "settings",
                            fmt::format("{}\n{}\n{:d}\n{}", settings.steps_to_wait,
                                        settings.steps_to_profile, settings.keeps_memory_stacks,
                                        absolute(output).string()));
    } catch (...) {
        std::error_code ignored;
        remove_all(path_, ignored);
        throw;
    }
}

hook_folder::~hook_folder() {
    std::error_code ignored;
    remove_all(path_, ignored);
}

runlens::environment hook_folder::added_to(runlens::environment variables) const {
    auto& search_path = variables["PYTHONPATH"];
    search_path = path_.string() + (search_path.empty() ? "" : ':' + search_path);
    return variables;
}

std::optional<std::string> hook_folder::note(std::string const& name) const {
    auto const file = path_ / (name + ".note");
    return exists(file) ? std::optional{runlens::read_file(file)} : std::nullopt;
}

std::string hook_folder::why_no_trace() const {
    constexpr std::int64_t steps_around = 8; // Timed, warming up, and the first that is profiled.
    if (note("own_profiler")) {
        return "the script has a profiler of its own; give its traces to `runlens report`";
    }
    if (auto const failure = note("failed")) {
        return "recording failed with " + *failure;
    }
    if (auto const steps = note("ended_early")) {
        return fmt::format(
            "the script ended after step {}; it takes {}, or more if their times are uneven",
            *steps, settings_.steps_to_wait + steps_around);
    }
    if (note("torch")) {
        return "no steps were seen, or the process was killed; a step ends with that of a "
               "torch.optim optimizer";
    }
    return note("python") ? "the script did not import PyTorch"
                          : "the command started no Python that heeds PYTHONPATH";
}

} // namespace cli
