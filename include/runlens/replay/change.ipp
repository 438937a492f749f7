#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/replay/change.hpp>
#include <runlens/replay/detail/change_checks.hpp>

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::string to_string(job_change const& edit) {
    auto const kind = enum_name(edit.kind).value_or("");
    switch (edit.kind) {
    case job_change_kind::kernel:
    case job_change_kind::host:
    case job_change_kind::category:
        return fmt::format("{}:{}={}", kind, edit.text, edit.factor);
    case job_change_kind::communication:
    case job_change_kind::batch:
        return fmt::format("{}={}", kind, edit.factor);
    case job_change_kind::attention:
    case job_change_kind::optimizer:
        return fmt::format("{}=fused", kind);
    case job_change_kind::precision:
    case job_change_kind::device:
        return fmt::format("{}={}", kind, edit.text);
    case job_change_kind::rank:
        return fmt::format("{}:{}=typical", kind, edit.rank);
    case job_change_kind::no_sync:
        return fmt::format("{}:{}", kind, edit.text);
    case job_change_kind::graphs:
    case job_change_kind::compile:
        break;
    }
    return std::string{kind};
}

RUNLENS_INLINE std::string to_string(std::vector<job_change> const& changes) {
    std::string text;
    for (auto const& edit : changes) {
        text += (text.empty() ? "" : " + ") + to_string(edit);
    }
    return text;
}

namespace detail {

inline double parse_factor(std::string_view whole, std::string_view text) {
    double factor = -1;
    auto const [end, failure] = std::from_chars(text.data(), text.data() + text.size(), factor);
    if (failure != std::errc{} || end != text.data() + text.size() || !is_usable_factor(factor)) {
        refuse_change(whole, factor_advice);
    }
    return factor;
}

inline job_change_kind parse_change_kind(std::string_view whole, std::string_view name) {
    if (auto const kind = enum_from_name<job_change_kind>(to_lower(name))) {
        return *kind;
    }
    std::vector<std::string_view> names;
    for (auto const& entry : enumerators<job_change_kind>) {
        names.push_back(entry.second);
    }
    refuse_change(whole, "expected kernel:TEXT=F, host:TEXT=F, category:NAME=F, communication=F, "
                         "rank:N=typical, no_sync:TEXT, graphs, batch=F, attention=fused, "
                         "optimizer=fused, compile, precision=FORMAT or device=NAME" +
                             did_you_mean(name, names));
}

} // namespace detail

RUNLENS_INLINE job_change parse_change(std::string_view text) {
    using detail::trim;
    constexpr auto none = std::string_view::npos;
    auto const kind_end = std::min(text.find_first_of(":="), text.size());
    auto const kind = detail::parse_change_kind(text, trim(text.substr(0, kind_end)));
    auto const rest = text.substr(kind_end);
    auto const equals = kind == job_change_kind::no_sync ? none : rest.rfind('=');
    auto const subject = rest.starts_with(':') ? trim(rest.substr(0, equals).substr(1)) : "";
    auto const value = equals == none ? "" : trim(rest.substr(equals + 1));
    auto const require_form = [&](bool holds, std::string_view form) {
        if (!holds) {
            detail::refuse_change(text, fmt::format("expected {}{}", *enum_name(kind), form));
        }
    };
    switch (kind) {
    case job_change_kind::kernel:
    case job_change_kind::host:
    case job_change_kind::category:
        require_form(!subject.empty() && equals != none, ":TEXT=F, where 0.5 is twice as fast");
        return {kind, std::string{subject}, detail::parse_factor(text, value)};
    case job_change_kind::communication:
        require_form(equals == 0, "=F, where 0.5 is twice as fast");
        return {.kind = kind, .factor = detail::parse_factor(text, value)};
    case job_change_kind::batch:
        require_form(equals == 0 && !value.starts_with('-'), "=F, where 2 is twice as large");
        return {.kind = kind, .factor = detail::parse_factor(text, value)};
    case job_change_kind::attention:
    case job_change_kind::optimizer:
        require_form(equals == 0 && detail::to_lower(value) == "fused", "=fused");
        return {kind};
    case job_change_kind::precision:
        require_form(equals == 0, "=bf16, fp16 or tf32");
        return {kind, detail::to_lower(value)};
    case job_change_kind::device:
        require_form(equals == 0, "=NAME, such as H100");
        return {kind, std::string{value}};
    case job_change_kind::rank:
        require_form(detail::parse_integer(subject) && detail::to_lower(value) == "typical",
                     ":N=typical");
        return {.kind = kind, .rank = detail::parse_integer(subject).value_or(0)};
    case job_change_kind::no_sync:
        require_form(!subject.empty(), ":TEXT");
        return {kind, std::string{subject}};
    case job_change_kind::graphs:
    case job_change_kind::compile:
        break;
    }
    require_form(rest.empty(), " alone");
    return {kind};
}

RUNLENS_INLINE std::vector<job_change> parse_changes(std::string_view text) {
    constexpr std::string_view separator = " + ";
    std::vector<job_change> changes;
    for (auto end = text.find(separator); end != std::string_view::npos;
         end = text.find(separator)) {
        changes.push_back(parse_change(text.substr(0, end)));
        text.remove_prefix(end + separator.size());
    }
    changes.push_back(parse_change(text));
    return changes;
}

} // namespace runlens
