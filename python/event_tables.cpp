#include "event_tables.hpp"

#include <runlens/analysis/detail/event_cells.hpp>
#include <runlens/analysis/event_rows.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/reflect.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstring>
#include <map>

namespace python {
namespace {

template <class Number>
void append_bytes(std::vector<std::uint8_t>& buffer, Number number) {
    buffer.resize(buffer.size() + sizeof number);
    std::memcpy(buffer.data() + buffer.size() - sizeof number, &number, sizeof number);
}

template <class Field>
constexpr bool is_number = std::is_convertible_v<Field, std::optional<std::int64_t>>;

/// Builds a column of 64-bit integers, or of indices into a dictionary of text.
class column_builder {
public:
    column_builder(std::string_view name, bool holds_numbers)
        : column_{
              .name = std::string{name}, .format = holds_numbers ? "l" : "i", .buffers{{}, {}}} {
        if (!holds_numbers) {
            column_.dictionary =
                std::make_shared<column>(column{.format = "U", .buffers{{}, {}, {}}});
            append_bytes(column_.dictionary->buffers[1], std::int64_t{0});
        }
    }

    void add(std::optional<std::int64_t> number) {
        add_presence(column_, number.has_value());
        append_bytes(column_.buffers[1], number.value_or(0));
    }

    void add(std::optional<std::string_view> text) {
        add_presence(column_, text.has_value());
        append_bytes(column_.buffers[1], text ? index_of(*text) : 0);
    }

    template <runlens::scoped_enum Enum>
    void add(Enum value) {
        add(runlens::enum_name(value));
    }

    template <runlens::scoped_enum Enum>
    void add(std::optional<Enum> value) {
        add(value ? runlens::enum_name(*value) : std::nullopt);
    }

    /// Must be called before the text that was added is freed.
    void forget_addresses() { by_address_.clear(); }

    std::shared_ptr<column> finish() && { return std::make_shared<column>(std::move(column_)); }

private:
    static void add_presence(column& target, bool is_present) {
        auto& bits = target.buffers[0];
        if (target.length % 8 == 0) {
            bits.push_back(0);
        }
        bits.back() |= static_cast<std::uint8_t>(int{is_present} << (target.length++ % 8));
        target.null_count += is_present ? 0 : 1;
    }

    /// A trace holds each name once, so its address spares reading a long one again.
    std::int32_t index_of(std::string_view text) {
        auto const [entry, is_new] = by_address_.try_emplace(text.data());
        if (is_new) {
            entry->second = index_of_new_address(text);
        }
        return entry->second;
    }

    std::int32_t index_of_new_address(std::string_view text) {
        std::string valid;
        runlens::detail::for_each_character(
            text, [&](auto character) { runlens::detail::append_utf8(valid, character.code); });
        auto& dictionary = *column_.dictionary;
        auto const [entry, is_new] =
            by_text_.try_emplace(valid, static_cast<std::int32_t>(dictionary.length));
        if (is_new) {
            add_presence(dictionary, true);
            dictionary.buffers[2].insert(dictionary.buffers[2].end(), valid.begin(), valid.end());
            append_bytes(dictionary.buffers[1], std::ssize(dictionary.buffers[2]));
        }
        return entry->second;
    }

    column column_;
    boost::unordered_flat_map<void const*, std::int32_t> by_address_;
    std::map<std::string, std::int32_t> by_text_;
};

template <class Row, class ForEachEvent>
std::shared_ptr<column> event_table(cli::loaded_job const& loaded, ForEachEvent for_each_event) {
    std::vector<column_builder> builders{{"rank", true}};
    Row const specimen;
    runlens::for_each_field(specimen, [&]<class Field>(std::string_view name, Field const&) {
        builders.emplace_back(runlens::detail::event_column_name(name), is_number<Field>);
    });
    column table{.format = "+s"};
    for (auto const& one : loaded.traces.ranks) {
        runlens::trace_context const context{*one.result, loaded.analysis};
        for_each_event(context, build_call_tree(context), [&](Row const& row) {
            auto builder = builders.begin();
            (builder++)->add(one.rank);
            runlens::for_each_field(row, [&](std::string_view /*name*/, auto const& field) {
                (builder++)->add(field);
            });
            ++table.length;
        });
        for (auto& builder : builders) {
            builder.forget_addresses();
        }
    }
    table.buffers.emplace_back(static_cast<std::size_t>(table.length + 7) / 8, 0xFF);
    for (auto& builder : builders) {
        table.children.push_back(std::move(builder).finish());
    }
    return std::make_shared<column>(std::move(table));
}

} // namespace

std::shared_ptr<column> device_event_table(cli::loaded_job const& loaded) {
    return event_table<runlens::device_event_row>(
        loaded, [](auto const&... arguments) { for_each_device_event(arguments...); });
}

std::shared_ptr<column> host_event_table(cli::loaded_job const& loaded) {
    return event_table<runlens::host_event_row>(
        loaded, [](auto const&... arguments) { for_each_host_event(arguments...); });
}

} // namespace python
