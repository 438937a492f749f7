#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/memory/memory_options.hpp>

#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens {

RUNLENS_INLINE memory_change parse_memory_change(std::string_view text) {
    constexpr double greatest_amount = 1e6;
    auto const refuse = [&](std::string_view why) {
        return error{error_code::invalid_argument,
                     fmt::format("'{}' is no change to memory: {}", text, why)};
    };
    auto const equals = text.find('=');
    auto const name = detail::to_lower(detail::trim(text.substr(0, equals)));
    auto const kind = enum_from_name<memory_change_kind>(name);
    if (!kind) {
        throw refuse("expected batch=F, checkpoint, checkpoint=N, shard=N or expandable");
    }
    bool const is_batch = kind == memory_change_kind::batch;
    if (equals == std::string_view::npos && !is_batch && kind != memory_change_kind::shard) {
        return {*kind};
    }
    if (kind == memory_change_kind::expandable) {
        throw refuse("expandable takes no value");
    }
    auto const number = detail::trim(text.substr(equals + 1));
    auto const* const end = number.data() + number.size();
    double amount = 0;
    auto const [stop, status] = std::from_chars(number.data(), end, amount);
    bool const is_in_range = amount > 0 && amount <= greatest_amount;
    if (status != std::errc{} || stop != end || !is_in_range ||
        (!is_batch && amount != std::floor(amount))) {
        throw refuse(is_batch ? "expected a factor above 0, as in batch=0.5"
                              : "expected a whole number from 1, as in " + name + "=8");
    }
    return {*kind, amount};
}

RUNLENS_INLINE std::string to_string(memory_change const& change) {
    std::string const name{enum_name(change.kind).value_or("")};
    return change.amount ? fmt::format("{}={}", name, *change.amount) : name;
}

} // namespace runlens
