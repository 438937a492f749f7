#pragma once

#include <runlens/core/error.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace runlens {

struct bind_options {
    /// Passes over keys that the struct has no field for.
    bool allow_unknown_keys = false;
};

struct binding_fault {
    location where{};
    std::string message{};
};

/// Every value that did not fit its type. `what()` has a line for each, up to 50.
class binding_error : public error {
public:
    /// `faults` must not be empty.
    explicit binding_error(std::vector<binding_fault> faults)
        : error{error_code::wrong_type, describe(faults), faults.front().where},
          faults_{std::make_shared<std::vector<binding_fault> const>(std::move(faults))} {}

    [[nodiscard]] std::vector<binding_fault> const& faults() const noexcept { return *faults_; }

private:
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
