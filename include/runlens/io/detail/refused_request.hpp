#pragma once

// Tells a refusal by remote storage from an outage.

#include <runlens/core/error.hpp>

namespace runlens::detail {

/// The storage forbids this request or lacks its object, though another request may succeed.
class refused_request : public error {
public:
    using error::error;
};

} // namespace runlens::detail
