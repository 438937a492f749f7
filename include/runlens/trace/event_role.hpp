#pragma once

/// @file
/// What an event means to an analysis. Only a reader knows its producer's spellings, so it gives
/// each event its roles, and analyses ask for those.

#include <runlens/core/version.hpp>

#include <cstdint>
#include <initializer_list>

namespace runlens {

/// An event may have several roles, or none.
enum class event_role : std::uint8_t {
    step,  ///< One step of training.
    batch, ///< One batch of a server. These are the steps of a trace that marks none.

    launch,             ///< A call that starts a kernel or a graph, even if the trace lacks that.
    graph_launch,       ///< A launch that replays recorded work, which may be a whole step.
    synchronizing_call, ///< A call that returns only when the device has caught up.
    stream_wait_call,   ///< A call that makes a stream wait for an event of another.

    data_loader, ///< The range, with all inside it, fetches a batch.
    optimizer,   ///< The range, with all inside it, updates the weights.
    backward,    ///< The range, with all inside it, is one node of the backward pass.

    named_backward,    ///< A range or a kernel whose name alone says that it is backward work.
    built_in_operator, ///< One of the framework's own operators, which call one another.
    module,            ///< The forward call of one of the model's modules.
    collective_call,   ///< A host range that issues a collective.
    host_collective,   ///< A collective that runs on the host.

    named_loading,   ///< Only its name says that it loads data, as with a C++ trainer's scopes.
    named_forward,   ///< Only its name says that the range is the forward pass.
    named_optimizer, ///< Only its name says that the range is the optimizer's.
    user_code,       ///< A Python frame of the user's own, and not of a library.

    batch_part,   ///< The range belongs to the batch before it, as sampling and drafting do.
    peer_copy,    ///< A copy from one device to another.
    staging_call, ///< A copy's call that waits for its stream, and may return before the transfer.
};

/// The roles of one event.
class role_set {
public:
    /// Starts with no roles.
    constexpr role_set() = default;

    /// Lets a list in braces stand for a set.
    constexpr role_set(std::initializer_list<event_role> roles) {
        for (auto const role : roles) {
            add(role);
        }
    }

    /// Changes nothing if the set has the role already.
    constexpr void add(event_role role) { bits_ |= bit_of(role); }

    /// Makes this set the union of the two.
    constexpr void add(role_set more) { bits_ |= more.bits_; }

    /// Changes nothing if the set lacks the role.
    constexpr void remove(event_role role) { bits_ &= ~bit_of(role); }

    /// Looks only at this set, and not at the ranges around its event.
    [[nodiscard]] constexpr bool has(event_role role) const { return (bits_ & bit_of(role)) != 0; }

    /// Is false if `roles` is empty.
    [[nodiscard]] constexpr bool has_any_of(role_set roles) const {
        return (bits_ & roles.bits_) != 0;
    }

private:
    using bits = std::uint32_t;
    static_assert(static_cast<int>(event_role::staging_call) < 32, "the last role needs a bit");

    static constexpr bits bit_of(event_role role) { return bits{1} << static_cast<unsigned>(role); }

    bits bits_ = 0;
};

} // namespace runlens
