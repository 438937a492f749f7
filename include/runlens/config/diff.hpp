#pragma once

/// @file
/// Finds the keys in which two configs differ.

#include <runlens/config/config.hpp>

#include <boost/json/value.hpp>

#include <string>
#include <vector>

namespace runlens {

/// Which of two configs have a key.
enum class change_kind {
    added,   ///< Only the later one has it.
    removed, ///< Only the earlier one has it.
    changed  ///< Both have it, with different values.
};

/// One difference. A subtree that was added or removed is a single change.
struct config_change {
    std::string path{}; ///< The key's path as `config::at` takes it, such as `model.layers[2].dim`.
    change_kind kind = change_kind::changed; ///< Tells a missing value from one that is null.
    boost::json::value before{};             ///< Null if added.
    boost::json::value after{};              ///< Null if removed.
};

/// What differs, by key and by list index; empty exactly if the two are equal. To compare structs,
/// pass `config{a}` and `config{b}`.
std::vector<config_change> diff(config const& before, config const& after);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/diff.ipp>
#endif
