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
void put_at(std::vector<std::uint8_t>& buffer, std::size_t index, Number number) {
    std::memcpy(buffer.data() + index * sizeof number, &number, sizeof number);
}

/// Text with no nulls.
column dictionary_of(std::vector<std::string_view> const& texts) {
    column made{.format = "U", .length = std::ssize(texts), .buffers{{}, {}, {}}};
    made.buffers[0].resize((texts.size() + 7) / 8, 0xFF);
    auto& ends = made.buffers[1];
    auto& characters = made.buffers[2];
    ends.resize((texts.size() + 1) * sizeof(std::int64_t));
    for (std::size_t i = 0; i < texts.size(); ++i) {
        characters.insert(characters.end(), texts[i].begin(), texts[i].end());
        put_at<std::int64_t>(ends, i + 1, std::ssize(characters));
    }
    return made;
}

template <class Field>
constexpr bool is_number = std::is_convertible_v<Field, std::optional<std::int64_t>>;

/// Builds a column of 64-bit integers, or of indices into a dictionary of text.
class column_builder {
public:
    column_builder(std::string_view name, bool holds_numbers, std::size_t most_rows)
        : name_{name}, holds_numbers_{holds_numbers} {
        values_.reserve(most_rows * value_size());
    }

    /// Rows that this adds are null until they are set.
    void resize(std::size_t rows) {
        presence_.resize((rows + 7) / 8);
        values_.resize(rows * value_size());
    }

    void set(std::size_t row, std::optional<std::int64_t> number) {
        if (number) {
            set_value(row, *number);
        }
    }

    void set(std::size_t row, std::optional<std::string_view> text) {
        if (text) {
            set_value(row, index_of(*text));
        }
    }

    template <runlens::scoped_enum Enum>
    void set(std::size_t row, Enum value) {
        set(row, runlens::enum_name(value));
    }

    template <runlens::scoped_enum Enum>
    void set(std::size_t row, std::optional<Enum> value) {
        set(row, value ? runlens::enum_name(*value) : std::nullopt);
    }

    /// Must be called before the text that was set is freed.
    void forget_addresses() { by_address_.clear(); }

    std::shared_ptr<column> finish(std::size_t rows) && {
        resize(rows);
        column made{.name = std::move(name_),
                    .format = holds_numbers_ ? "l" : "i",
                    .length = static_cast<std::int64_t>(rows),
                    .null_count = static_cast<std::int64_t>(rows - rows_set_)};
        made.buffers.push_back(std::move(presence_));
        made.buffers.push_back(std::move(values_));
        if (!holds_numbers_) {
            made.dictionary = std::make_shared<column>(dictionary_of(texts_));
        }
        return std::make_shared<column>(std::move(made));
    }

private:
    [[nodiscard]] std::size_t value_size() const {
        return holds_numbers_ ? sizeof(std::int64_t) : sizeof(std::int32_t);
    }

    template <class Number>
    void set_value(std::size_t row, Number number) {
        put_at(values_, row, number);
        presence_[row / 8] |= static_cast<std::uint8_t>(1U << (row % 8));
        ++rows_set_;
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
        auto const [entry, is_new] =
            by_text_.try_emplace(std::move(valid), static_cast<std::int32_t>(texts_.size()));
        if (is_new) {
            texts_.emplace_back(entry->first);
        }
        return entry->second;
    }

    std::string name_;
    bool holds_numbers_;
    std::size_t rows_set_ = 0;
    std::vector<std::uint8_t> presence_;
    std::vector<std::uint8_t> values_;
    boost::unordered_flat_map<void const*, std::int32_t> by_address_;
    std::map<std::string, std::int32_t> by_text_;
    std::vector<std::string_view> texts_; ///< The keys of `by_text_`, by their indices.
};

template <class Row>
std::vector<column_builder> builders_for(std::size_t most_rows) {
    std::vector<column_builder> builders;
    builders.emplace_back("rank", true, most_rows);
    Row const specimen;
    runlens::for_each_field(specimen, [&]<class Field>(std::string_view name, Field const&) {
        builders.emplace_back(runlens::detail::event_column_name(name), is_number<Field>,
                              most_rows);
    });
    return builders;
}

template <class Row, class ForEachEvent>
std::shared_ptr<column> event_table(cli::loaded_job const& loaded, ForEachEvent for_each_event) {
    constexpr std::size_t rows_at_a_time = 1024;
    std::size_t most_rows = rows_at_a_time;
    for (auto const& one : loaded.traces.ranks) {
        most_rows += event_count(*one.result);
    }
    auto builders = builders_for<Row>(most_rows);
    std::size_t rows = 0;
    for (auto const& one : loaded.traces.ranks) {
        runlens::trace_context const context{*one.result, loaded.analysis};
        for_each_event(context, build_call_tree(context), [&](Row const& event) {
            if (rows % rows_at_a_time == 0) {
                for (auto& builder : builders) {
                    builder.resize(rows + rows_at_a_time);
                }
            }
            auto builder = builders.begin();
            (builder++)->set(rows, one.rank);
            runlens::for_each_field(event, [&](std::string_view /*name*/, auto const& field) {
                (builder++)->set(rows, field);
            });
            ++rows;
        });
        for (auto& builder : builders) {
            builder.forget_addresses();
        }
    }
    column table{.format = "+s", .length = static_cast<std::int64_t>(rows)};
    table.buffers.emplace_back((rows + 7) / 8, 0xFF);
    for (auto& builder : builders) {
        table.children.push_back(std::move(builder).finish(rows));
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
