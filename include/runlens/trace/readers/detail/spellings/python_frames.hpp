#pragma once

// PyTorch names a Python frame `FILE(LINE): FUNCTION`. It drops the entry of `sys.path` from the
// file, so a library's file usually begins with its package.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/detail/recorder_frames.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace runlens::detail {

struct frame_name {
    std::string_view file;
    std::int64_t line;
    std::string_view function;
};

inline std::optional<frame_name> parse_frame_name(std::string_view name) {
    auto const close = name.find("): ");
    auto const open = name.rfind('(', close);
    if (close == std::string_view::npos || open == std::string_view::npos) {
        return std::nullopt;
    }
    auto const line = parse_integer(name.substr(open + 1, close - open - 1));
    return line ? std::optional{frame_name{name.substr(0, open), *line, name.substr(close + 3)}}
                : std::nullopt;
}

inline bool starts_profiler(std::string_view name) {
    return name.ends_with("): _start_trace") && contains(name, "profiler.py(");
}

/// Python's own modules that run inside a training step, and the packages that trainers stand on.
inline bool is_library_file(std::string_view file) {
    auto const top = file.substr(0, file.find_first_of("/.\\"));
    bool const is_pythons = is_any_of(
        top,
        {"_collections_abc", "_weakrefset", "abc",       "asyncio",     "collections", "concurrent",
         "contextlib",       "copy",        "copyreg",   "dataclasses", "enum",        "functools",
         "hashlib",          "hmac",        "importlib", "inspect",     "json",        "logging",
         "multiprocessing",  "os",          "pathlib",   "pickle",      "posixpath",   "queue",
         "random",           "re",          "runpy",     "selectors",   "socket",      "threading",
         "traceback",        "types",       "typing",    "warnings",    "weakref"});
    bool const is_package = is_any_of(top, {"PIL",
                                            "accelerate",
                                            "apex",
                                            "deepspeed",
                                            "einops",
                                            "lightning",
                                            "lightning_fabric",
                                            "lightning_utilities",
                                            "numpy",
                                            "pytorch_lightning",
                                            "torch",
                                            "torch_npu",
                                            "torchaudio",
                                            "torchmetrics",
                                            "torchvision",
                                            "tqdm",
                                            "transformers",
                                            "triton",
                                            "typing_extensions",
                                            "aiter",
                                            "flashinfer",
                                            "sglang",
                                            "vllm"});
    return is_pythons || is_package || file.starts_with('<') || names_recorder(file) ||
           contains_any_of(file, {"-packages/", "lib/python3", "/sglang/srt/", "/torch/",
                                  "/triton/", "/torchinductor_"});
}

inline bool names_user_frame(std::string_view name) {
    auto const frame = parse_frame_name(name);
    return frame && !is_library_file(frame->file);
}

} // namespace runlens::detail
