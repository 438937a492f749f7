#pragma once

// The call stacks in PyTorch's snapshots and dumps: lists of dicts, innermost first.

#include <runlens/format/detail/pickle/pickle_document.hpp>
#include <runlens/trace/readers/detail/spellings/python_frames.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

struct stack_frame {
    std::string file{}; ///< With forward slashes, from any system.
    std::string_view function{};
    std::int64_t line = 0;
};

inline std::vector<stack_frame> frames_in(pickle_document const& document, pickle_value list) {
    constexpr std::size_t longest_text = 4096; // A file may repeat a long text at no cost.
    auto const file = document.key("filename");
    auto const function = document.key("name");
    auto const line = document.key("line");
    std::vector<stack_frame> frames;
    for (auto const frame : document.items(list)) {
        frames.push_back(
            {std::string{document.text(document.member(frame, file)).substr(0, longest_text)},
             document.text(document.member(frame, function)).substr(0, longest_text),
             document.integer(document.member(frame, line)).value_or(0)});
        std::ranges::replace(frames.back().file, '\\', '/');
    }
    return frames;
}

/// A notebook's cells may be named in angle brackets.
inline bool is_python(stack_frame const& frame) {
    return frame.file.ends_with(".py") || frame.file.starts_with("<ipython-input");
}

/// The innermost frame that is no library's. A program that is itself installed has none, so its
/// innermost frame outside PyTorch serves.
inline auto find_user_frame(std::span<stack_frame const> frames) {
    auto const own = std::ranges::find_if(frames, [](stack_frame const& frame) {
        return is_python(frame) && (frame.file.starts_with('<') || !is_library_file(frame.file));
    });
    return own != frames.end() ? own : std::ranges::find_if(frames, [](stack_frame const& frame) {
        return is_python(frame) && contains(frame.file, "-packages/") &&
               !contains(frame.file, "/torch/");
    });
}

} // namespace runlens::detail
