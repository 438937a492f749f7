#pragma once

// Copies the text of events into an export: compact, valid UTF-8, and with no secret.

#include <runlens/core/detail/suggest.hpp>
#include <runlens/format/detail/logged_text.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/json.hpp>
#include <runlens/job/export/detail/export_times.hpp>
#include <runlens/trace/readers/detail/json/json_scanner.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// An event that holds a secret is redacted as a tree, so that it stays JSON.
inline std::string redact_event(std::string_view event) {
    auto const secrets = find_secrets(event, text_kind::label);
    bool const may_hold_one = !secrets.empty() || contains(event, "\\"); // An escape may hide it.
    auto const tree = may_hold_one ? json_document_in(event) : std::nullopt;
    if (!tree) {
        return redact_secrets(event, secrets);
    }
    auto shown = *tree;
    redact_value(shown, {.kind = text_kind::label});
    return shown == *tree ? std::string{event}
                          : to_json(shown, {.indent = 0, .non_finite_as_null = true});
}

/// Most events differ from an earlier one only in their numbers. The text between those is an
/// event's form, and each form is compacted and searched once.
class event_copier {
public:
    /// Times are written less `origin`.
    explicit event_copier(nanoseconds origin) : origin_{origin} {}

    /// `start` is the event's `ts`, if that is a time.
    void append(raw_event const& event, std::optional<nanoseconds> start, std::string& out) {
        constexpr std::size_t most_remembered_bytes = std::size_t{16} << 20U;
        find_numbers(event, start);
        take_form_of(event);
        if (auto const known = clean_forms_.find(form_); known != clean_forms_.end()) {
            return fill_in(known->second, out);
        }
        stretches between;
        for_each_stretch(event, [&](auto stretch) { compact(stretch, between.emplace_back()); });
        if (remembered_bytes_ < most_remembered_bytes && is_clean_with_any_numbers(between)) {
            remembered_bytes_ += 2 * form_.size();
            return fill_in(clean_forms_.emplace(form_, std::move(between)).first->second, out);
        }
        std::string text;
        fill_in(between, text);
        out += shown_event(text);
    }

private:
    using stretches = std::vector<std::string>;

    static std::string shown_event(std::string const& text) {
        return redact_event(is_valid_utf8(text) ? text : printable(text));
    }

    /// Under some names a short number is a token of a model, and only a long one a secret.
    static bool is_clean_with_any_numbers(stretches const& between) {
        auto const text = joined(between, "123456789012345678");
        return shown_event(text) == text;
    }

    /// The name of a track has a `ts` that means nothing and may lie before the origin; it becomes
    /// 0.
    void find_numbers(raw_event const& event, std::optional<nanoseconds> start) {
        numbers_.clear();
        start_text_ = nullptr;
        if (start) {
            std::size_t const quote = is_string(event.ts) ? 1 : 0;
            start_text_ = event.ts.text.data() - quote;
            start_ = std::max<nanoseconds>(*start - origin_, 0);
            numbers_.emplace_back(start_text_, event.ts.text.size() + 2 * quote);
        }
        auto const add = [&](json_token const& value) {
            if (value.kind == token_kind::number) {
                numbers_.push_back(value.text);
            }
        };
        add(event.dur);
        add(event.id);
        for (auto const& member : event.args) {
            add(member.value);
        }
        std::ranges::sort(numbers_, {}, [](auto number) { return number.data(); });
    }

    /// There is one stretch more than there are numbers.
    template <class Visit>
    void for_each_stretch(raw_event const& event, Visit visit) const {
        char const* from = event.text.data();
        for (auto const number : numbers_) {
            visit(std::string_view{from, number.data()});
            from = number.data() + number.size();
        }
        visit(std::string_view{from, event.text.data() + event.text.size()});
    }

    void take_form_of(raw_event const& event) {
        form_.clear();
        for_each_stretch(event, [&](std::string_view stretch) { (form_ += stretch) += '\0'; });
    }

    void fill_in(stretches const& between, std::string& out) const {
        for (std::size_t i = 0; i < numbers_.size(); ++i) {
            out += between[i];
            if (numbers_[i].data() == start_text_) {
                append_microseconds(out, start_);
            } else {
                out += numbers_[i];
            }
        }
        out += between.back();
    }

    nanoseconds origin_;
    std::vector<std::string_view> numbers_; // Of the event at hand, in the order of its text.
    char const* start_text_ = nullptr;      // Where its `ts` is among them.
    nanoseconds start_ = 0;
    std::string form_;
    boost::unordered_flat_map<std::string, stretches, std::hash<std::string>> clean_forms_;
    std::size_t remembered_bytes_ = 0;
};

} // namespace runlens::detail
