#pragma once

/// @file
/// Cuts a kernel's signature down to a name that people can read.

#include <runlens/core/detail/host_only.hpp>

#include <range/v3/view/transform.hpp>

#include <string>
#include <string_view>

namespace runlens {

/// A function's qualified name, without its return type, template arguments and call arguments:
/// `void at::native::foo<4, bar<float>>(int, float*)` gives `at::native::foo`. Mangled names are
/// shortened too. What is not a C++ signature, such as `Memcpy HtoD (Pageable -> Device)`, comes
/// back unchanged. The result is never empty: an empty name gives `(unnamed)`.
std::string short_name(std::string_view name);

/// A range-v3 pipeline step: `names | shorten_names`.
/// @hideinitializer
inline constexpr auto shorten_names =
    ranges::views::transform([](std::string_view name) { return short_name(name); });

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/short_name.ipp>
#endif
