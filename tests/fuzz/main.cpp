// libFuzzer's entry point. RUNLENS_FUZZ_TARGET chooses the target, so that one build serves all.

#include "targets.hpp"

#include <runlens/core/error.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
    static std::map<std::string_view, void (*)(std::string_view)> const targets{
        {"trace", fuzz::trace},
        {"xplane", fuzz::trace},
        {"names", fuzz::names},
        {"events", fuzz::events},
        {"yaml", fuzz::yaml},
        {"json_lines", fuzz::json_lines},
        {"rank_table", fuzz::rank_table},
        {"record", fuzz::record},
        {"pickle", fuzz::pickle},
        {"snapshot", fuzz::snapshot},
        {"dump", fuzz::dump},
        {"csv", fuzz::csv},
        {"parts", fuzz::parts},
        {"rocprof", fuzz::trace},
        {"database", fuzz::trace},
        {"wandb", fuzz::wandb},
        {"mlflow", fuzz::mlflow},
        {"json_document", fuzz::json_document},
        {"arguments", fuzz::arguments},
    };
    static char const* const name = std::getenv("RUNLENS_FUZZ_TARGET");
    static auto* const target = targets.at(name != nullptr ? name : "trace");
    try {
        target({reinterpret_cast<char const*>(data), size});
    } catch (runlens::error const&) {
        // A clean refusal.
    }
    return 0;
}
