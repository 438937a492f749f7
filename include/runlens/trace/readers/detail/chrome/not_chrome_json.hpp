#pragma once

#include <runlens/core/error.hpp>

namespace runlens::detail {

/// The text is no Chrome trace at all, as against a damaged one.
struct not_chrome_json : error {
    using error::error;
};

} // namespace runlens::detail
