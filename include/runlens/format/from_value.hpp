#pragma once

/// @file
/// Fills a struct from a Boost.JSON tree.

#include <runlens/format/binding.hpp>
#include <runlens/format/detail/binding/binder.hpp>

#include <boost/json/value.hpp>

namespace runlens {

/// The inverse of `to_value`. Keys that are absent keep their member initialisers. Nothing is
/// narrowed, and all faults are thrown together as one `binding_error`.
template <class T>
T from_value(boost::json::value const& value, bind_options options = {}) {
    return detail::binder{options}.bind<T>({&value}, {});
}

} // namespace runlens
