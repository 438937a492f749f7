#pragma once

/// @file
/// These types control and report the binding of values to structs.

#include <runlens/core/error.hpp>

#include <memory>
#include <string>
#include <vector>

namespace runlens {

/// These options relax the checks that binding makes.
struct bind_options {
    /// Passes over keys that the struct has no field for.
    bool allow_unknown_keys = false;
};

/// One value that did not fit.
struct binding_fault {
    location where{};      ///< The key path, and the file and line where they are known.
    std::string message{}; ///< What is wrong, without the place.
};

/// Every value that did not fit its type. `what()` has a line for each, up to 50.
class binding_error : public error {
public:
    /// `faults` must not be empty.
    explicit binding_error(std::vector<binding_fault> faults);

    /// Gives them all, even those that `what()` leaves out.
    [[nodiscard]] std::vector<binding_fault> const& faults() const noexcept { return *faults_; }

private:
    static std::vector<binding_fault> without_secrets(std::vector<binding_fault> faults);

    static std::string describe(std::vector<binding_fault> const& faults);

    std::shared_ptr<std::vector<binding_fault> const> faults_;
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/binding.ipp>
#endif
