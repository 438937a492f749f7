#pragma once

// Files that stand for the same recording, of which one is enough. Their names tell them.

#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// A file gives way to one in the same group with a lower order, if that can be read.
struct twin_place {
    std::string group{};
    int order = 0;
    char const* reason = "repeats the profile beside it";
};

inline std::vector<twin_place> places_among_twins(std::filesystem::path const& path) {
    struct saved_form {
        std::string_view suffix;
        int order;
    };
    // JAX, rocprofv3 and Nsight write one recording in several forms. The first has the most in it.
    constexpr auto forms = std::to_array<saved_form>({{".xplane.pb", 0},
                                                      {".trace.json", 1},
                                                      {"_results.db", 0},
                                                      {"_results.json", 1},
                                                      {"_kernel_trace.csv", 2},
                                                      {".sqlite", 0},
                                                      {".nsys-rep", 1}});
    auto const name = path.filename().string();
    std::vector<twin_place> places;
    for (auto const& [suffix, order] : forms) {
        if (contains(name, suffix)) {
            places.push_back({"of " + path.native().substr(0, path.native().rfind(suffix)), order});
        }
    }
    // On request JAX writes the profile once more, under a name that lacks the host.
    if (name.starts_with("perfetto_trace.json")) {
        places.push_back({"in " + path.parent_path().string(), 2});
    } else if (contains_any_of(name, {".xplane.pb", ".trace.json"})) {
        places.push_back({"in " + path.parent_path().string(), 0});
    }
    // Lightning writes a trace for each stage. Their steps are not alike, so training's are kept.
    bool const evaluates =
        contains_any_of(to_lower(name), {"validation_step.", "test_step.", "predict_step."});
    places.push_back({"stages", evaluates ? 3 : 0, "is not of training"});
    // SGLang and vLLM may profile their start as well.
    bool const is_start_up =
        contains_any_of(to_lower(name), {"warmup", "warm_up", "warm-up", "graph_capture"}) ||
        is_any_of(path.parent_path().filename().string(),
                  {"graph_capture_profile", "capture_traces", "warmup"});
    places.push_back({"starts", is_start_up ? 3 : 0, "is of a warm-up or of a graph's capture"});
    return places;
}

/// Files are best read by rising turn, so that none is read which would then give way.
inline int turn_among_twins(std::filesystem::path const& path) {
    return std::ranges::max(places_among_twins(path), {}, &twin_place::order).order;
}

/// The files that have been read, to which their twins give way.
class read_twins {
public:
    void add(std::filesystem::path const& path) {
        for (auto const& place : places_among_twins(path)) {
            auto& best = best_.try_emplace(place.group, place.order).first->second;
            best = std::min(best, place.order);
        }
    }

    [[nodiscard]] std::optional<std::string> why_needless(std::filesystem::path const& path) const {
        for (auto const& place : places_among_twins(path)) {
            if (auto const best = best_.find(place.group);
                best != best_.end() && best->second < place.order) {
                return place.reason;
            }
        }
        return std::nullopt;
    }

private:
    std::map<std::string, int> best_;
};

} // namespace runlens::detail
