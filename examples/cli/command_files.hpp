#pragma once

// What each command reads and writes, so that one check can keep the two apart.

#include <runlens/io/detail/output_guard.hpp>

#include <functional>
#include <string>
#include <vector>

namespace cli {

/// A flag that was not given leaves an empty path, which is passed over.
struct command_files {
    std::vector<std::string> inputs{};
    std::vector<runlens::detail::planned_output> outputs{};
};

/// The text by which an earlier page is known.
inline constexpr char const* page_mark = "<title>runlens</title>";

/// Runs `work`, unless it would write over what it reads. Names the inputs if memory runs out.
void guarded(command_files files, std::function<void()> const& work);

/// Whether an output goes to standard output. The command then prints nothing else there.
bool takes_standard_output(command_files const& files);

/// Whether `output` is a pipe, a device or a descriptor whose name tells no format.
bool is_nameless_stream(std::string const& output);

} // namespace cli
