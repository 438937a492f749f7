#pragma once

/// @file
/// Reads a config in which a missing key is no error.

#include <runlens/config/config.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace runlens {

/// For code ported from hyper_parallel, where a missing key reads as 0. Here it does so with a
/// diagnostic. The config must outlive the view.
class lenient_view {
public:
    /// Refers to the config, and so sees later changes to it.
    explicit lenient_view(config const& settings) : config_{&settings} {}
    /// A temporary would not outlive the view.
    explicit lenient_view(config&&) = delete;

    /// `T{}` if the key is missing. A value of the wrong type is still an error.
    template <class T = int>
    T get(std::string_view path) {
        try {
            return config_->get<T>(path);
        } catch (error const& failure) {
            if (failure.code() != error_code::missing_key) {
                throw;
            }
            note(failure.what() + std::string{" (read as 0)"});
            return T{};
        }
    }

    /// One for each missing key, counting its reads.
    [[nodiscard]] std::vector<diagnostic> const& diagnostics() const { return diagnostics_; }

private:
    void note(std::string const& message);

    config const* config_;
    std::vector<diagnostic> diagnostics_;
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/lenient_view.ipp>
#endif
