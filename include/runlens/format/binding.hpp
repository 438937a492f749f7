#pragma once

/// @file
/// These types control and report the binding of values to structs.

#include <runlens/core/error.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace runlens {

/// These options relax the checks that binding makes.
struct bind_options {
    /// Passes over keys that the struct has no field for.
    bool allow_unknown_keys = false;
};

/// It describes one value that did not fit.
struct binding_fault {
    location where{};      ///< It has the key path, and the file and line where they are known.
    std::string message{}; ///< It says what is wrong, without the place.
};

/// Every value that did not fit its type. `what()` has a line for each, up to 50.
class binding_error : public error {
public:
    /// `faults` must not be empty.
    explicit binding_error(std::vector<binding_fault> faults)
        : error{error_code::wrong_type, describe(faults), faults.front().where},
          faults_{std::make_shared<std::vector<binding_fault> const>(
              without_secrets(std::move(faults)))} {}

    /// Gives them all, even those that `what()` leaves out.
    [[nodiscard]] std::vector<binding_fault> const& faults() const noexcept { return *faults_; }

private:
    static std::vector<binding_fault> without_secrets(std::vector<binding_fault> faults) {
        for (auto& fault : faults) {
            auto const lead = detail::redact_message(fault.where.key_path + ": ");
            auto const whole = detail::redact_message(fault.where.key_path + ": " + fault.message);
            fault = {detail::redact_location(fault.where),
                     whole.substr(std::min(lead.size(), whole.size()))};
        }
        return faults;
    }

    static std::string describe(std::vector<binding_fault> const& faults) {
        constexpr std::size_t most_lines = 50;
        auto text = faults.front().message;
        for (std::size_t i = 1; i < faults.size() && i < most_lines; ++i) {
            text += '\n' + located(faults[i].where, faults[i].message);
        }
        if (faults.size() > most_lines) {
            text += "\nand " + std::to_string(faults.size() - most_lines) + " more";
        }
        return text;
    }

    std::shared_ptr<std::vector<binding_fault> const> faults_;
};

} // namespace runlens
