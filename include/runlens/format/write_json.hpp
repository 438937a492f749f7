#pragma once

/// @file
/// JSON for results that are too large to hold as text.

#include <runlens/format/detail/json/json_streamer.hpp>
#include <runlens/format/json.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace runlens {

/// Gives `sink` the text of `to_json`, in parts of about 64 KiB.
template <class T>
void write_json(T const& object, std::function<void(std::string_view)> sink,
                json_options options = {}) {
    detail::json_streamer streamer{std::move(sink), options};
    streamer.write(object, 0);
    streamer.flush();
}

} // namespace runlens
