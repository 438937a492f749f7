#include "command_files.hpp"
#include "failures.hpp"

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>

#include <algorithm>
#include <filesystem>
#include <new>

namespace cli {

void guarded(command_files files, std::function<void()> const& work) {
    std::erase(files.inputs, "");
    std::erase_if(files.outputs, [](auto const& output) { return output.path.empty(); });
    check_outputs(files.outputs, files.inputs);
    try {
        work();
    } catch (std::bad_alloc const&) {
        throw runlens::error{runlens::error_code::limit_exceeded,
                             out_of_memory_message(files.inputs)};
    }
}

bool takes_standard_output(command_files const& files) {
    return std::ranges::any_of(files.outputs, [](auto const& output) {
        return runlens::detail::is_same_file(output.path, "/dev/stdout");
    });
}

bool is_nameless_stream(std::string const& output) {
    auto const extension = std::filesystem::path{output}.extension().string();
    return runlens::detail::is_stream(output) &&
           !runlens::detail::is_any_of(extension, {".json", ".yaml", ".yml", ".toml"});
}

} // namespace cli
