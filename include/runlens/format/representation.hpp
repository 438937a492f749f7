#pragma once

/// @file
/// Lets a type of your own be read and written in every format.

#include <runlens/core/version.hpp>

namespace runlens {

/// The one customisation point. Specialise it to give a type that is not a plain struct a form in
/// every format, or to change the form of one that is:
///
///     template <>
///     struct runlens::representation<ip_address> {
///         static std::string to(ip_address const& address) { return address.text(); }
///         static ip_address from(std::string const& text) { return ip_address{text}; }
///     };
///
/// `to` may return any supported type. `from` takes that type, is needed only for reading, and
/// throws a `std::exception` to refuse a value.
template <class T>
struct representation {};

} // namespace runlens
