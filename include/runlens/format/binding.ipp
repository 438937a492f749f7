#pragma once

#include <runlens/core/detail/redaction/messages.hpp>
#include <runlens/format/binding.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE binding_error::binding_error(std::vector<binding_fault> faults)
    : error{error_code::wrong_type, describe(faults), faults.front().where},
      faults_{
          std::make_shared<std::vector<binding_fault> const>(without_secrets(std::move(faults)))} {}

RUNLENS_INLINE std::vector<binding_fault>
binding_error::without_secrets(std::vector<binding_fault> faults) {
    for (auto& fault : faults) {
        auto const lead = detail::redact_message(fault.where.key_path + ": ");
        auto const whole = detail::redact_message(fault.where.key_path + ": " + fault.message);
        fault = {detail::redact_location(fault.where),
                 whole.substr(std::min(lead.size(), whole.size()))};
    }
    return faults;
}

RUNLENS_INLINE std::string binding_error::describe(std::vector<binding_fault> const& faults) {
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

} // namespace runlens
