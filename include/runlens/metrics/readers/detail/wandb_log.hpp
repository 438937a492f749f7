#pragma once

// wandb's `run-ID.wandb`: protobuf records, cut into chunks that never cross a block's end. A chunk
// is its CRC-32, its size, its place in the record, and its bytes.

#include <runlens/core/detail/crc32c.hpp>
#include <runlens/core/detail/protobuf.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/record_framing.hpp>
#include <runlens/format/detail/json/json_value_parser.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/metrics/detail/fault_counter.hpp>
#include <runlens/metrics/readers/detail/json_row.hpp>
#include <runlens/metrics/readers/detail/tensor_value.hpp>

#include <boost/crc.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

namespace wandb_field {
inline constexpr std::uint32_t history = 2;
inline constexpr std::uint32_t summary = 3;
inline constexpr std::uint32_t config = 5;
inline constexpr std::uint32_t run = 17;
inline constexpr std::uint32_t config_of_run = 4;
inline constexpr std::uint32_t items = 1;
inline constexpr std::uint32_t removed_items = 2;
inline constexpr std::uint32_t key = 1;
inline constexpr std::uint32_t nested_key = 2;
inline constexpr std::uint32_t value_json = 16;
} // namespace wandb_field

class wandb_log_reader {
public:
    wandb_log_reader(std::string file, metrics_options const& options, tag_filter const& filter,
                     std::vector<diagnostic>& diagnostics)
        : where_{.file = std::move(file)}, options_{&options}, filter_{&filter},
          diagnostics_{&diagnostics}, faults_{diagnostics}, parser_{options.limits}, rows_{options,
                                                                                           filter} {
    }

    metric_run read(read_window& input) && {
        constexpr std::size_t block_bytes = std::size_t{32} << 10U;
        auto skipped = wandb_magic.size() + 1; // A version follows.
        while (!input.peek(block_bytes).empty()) {
            where_.byte = input.offset();
            auto const block = input.view().substr(0, block_bytes);
            read_block(block.substr(std::min(std::exchange(skipped, 0), block.size())),
                       block.size() < block_bytes);
            input.consume(block.size());
        }
        if (record_) {
            note_cut();
        }
        faults_.note_ending(input.fault(), where_.file);
        auto const summary = summary_only_values();
        auto run = rows_.finish({where_.file, format_type::wandb}, *diagnostics_);
        run.metrics.insert(summary.metrics.begin(), summary.metrics.end());
        return run;
    }

private:
    enum class chunk_place : char { padding, whole, first, middle, last };

    void note_cut() {
        record_.reset();
        faults_.note(diagnostic_code::truncated, where_,
                     "the last record is incomplete, as in a file still being written; the records "
                     "before it were kept");
    }

    void read_block(std::string_view block, bool is_last) {
        constexpr std::size_t checksum_bytes = 4;
        constexpr std::size_t size_bytes = 2;
        constexpr std::size_t header_bytes = checksum_bytes + size_bytes + 1;
        while (block.find_first_not_of('\0') != std::string_view::npos) {
            auto const size = block.size() < header_bytes
                                  ? block.size()
                                  : little_endian(block.substr(checksum_bytes, size_bytes));
            if (is_last && header_bytes + size > block.size()) {
                note_cut();
                return;
            }
            // The checksum covers the place too.
            auto const checked = block.substr(std::min(header_bytes - 1, block.size()), size + 1);
            boost::crc_32_type checksum;
            checksum.process_bytes(checked.data(), checked.size());
            if (checked.size() != size + 1 ||
                (options_->verify_checksums &&
                 checksum.checksum() != little_endian(block.substr(0, checksum_bytes)))) {
                record_.reset();
                faults_.note(diagnostic_code::bad_checksum, where_,
                             "a record fails its checksum; the rest of its block is skipped");
                return;
            }
            read_chunk(static_cast<chunk_place>(checked.front()), checked.substr(1));
            block.remove_prefix(header_bytes + size);
        }
    }

    void read_chunk(chunk_place place, std::string_view bytes) {
        if (place == chunk_place::whole || place == chunk_place::first) {
            record_.emplace();
        }
        if (!record_) {
            return;
        }
        if (record_->append(bytes).size() > options_->limits.record_bytes) {
            throw_past_limit("record_bytes", options_->limits.record_bytes, where_);
        }
        if (place == chunk_place::whole || place == chunk_place::last) {
            try {
                read_record(*record_);
            } catch (protozero::exception const&) {
                faults_.note(diagnostic_code::bad_record, where_, "a record is not valid; skipped");
            }
            record_.reset();
        }
    }

    void read_record(std::string_view record) {
        if (auto const history = bytes_in(record, wandb_field::history); !history.empty()) {
            auto row = cells_of(history);
            drop_wandb_media(row, rows_);
            rows_.add(std::move(row));
        }
        auto const summary = bytes_in(record, wandb_field::summary);
        for_each_bytes(summary, wandb_field::items, [&](std::string_view item) {
            summary_[name_of(item)] = bytes_in(item, wandb_field::value_json);
        });
        for_each_bytes(summary, wandb_field::removed_items,
                       [&](std::string_view item) { summary_.erase(name_of(item)); });
        auto const run = bytes_in(record, wandb_field::run);
        for (auto const config :
             {bytes_in(run, wandb_field::config_of_run), bytes_in(record, wandb_field::config)}) {
            auto settings = cells_of(config);
            for (auto& cell : settings) {
                if (cell.number && !cell.text) {
                    cell.text = shortest_text(*cell.number);
                }
                cell.number.reset();
            }
            rows_.add_at(0, settings);
        }
    }

    static std::string name_of(std::string_view item) {
        std::string name{bytes_in(item, wandb_field::key)};
        for_each_bytes(item, wandb_field::nested_key,
                       [&](std::string_view key) { name = nested_name(name, key); });
        return name;
    }

    /// Leaves out wandb's own keys, but for its step.
    void add_item(log_row& row, row_collector& log, std::string const& name,
                  std::string_view json) {
        boost::system::error_code failure;
        auto const value = parser_.parse(json, failure);
        if (failure) {
            faults_.note(diagnostic_code::bad_record, where_,
                         "the value of " + name + " is not JSON; skipped");
        } else if (name == "_step" || !name.starts_with('_')) {
            add_cells(row, log, value, name);
        }
    }

    log_row cells_of(std::string_view items) {
        log_row row;
        for_each_bytes(items, wandb_field::items, [&](std::string_view item) {
            add_item(row, rows_, name_of(item), bytes_in(item, wandb_field::value_json));
        });
        return row;
    }

    /// The summary also repeats the last value of each series, which the history has whole.
    metric_run summary_only_values() {
        metrics_options const whole; // Final figures have no warm-up and no series.
        row_collector results{whole, *filter_};
        log_row row;
        for (auto const& [name, json] : summary_) {
            add_item(row, results, name, json);
        }
        drop_wandb_media(row, results);
        std::erase_if(row, [&](log_cell const& cell) {
            return rows_.has_points(results.name_of(cell.column));
        });
        results.add_at(0, row);
        return results.finish({where_.file, format_type::wandb}, *diagnostics_);
    }

    location where_;
    metrics_options const* options_;
    tag_filter const* filter_;
    std::vector<diagnostic>* diagnostics_;
    fault_counter faults_;
    json_value_parser parser_;
    row_collector rows_;
    std::map<std::string, std::string> summary_; // The values are JSON.
    std::optional<std::string> record_;          // The chunks so far.
};

} // namespace runlens::detail
