#pragma once

// Turns the tokens of a file into a trace's symbols and tracks.

#include <runlens/trace/detail/trace_draft.hpp>
#include <runlens/trace/readers/detail/json/json_token.hpp>
#include <runlens/trace/readers/detail/json/word_tricks.hpp>
#include <runlens/trace/trace.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

class trace_names {
public:
    explicit trace_names(trace_draft& draft) : draft_{&draft}, trace_{&draft.store} {}

    /// Valid until the next call on this object.
    std::string_view text(json_token const& token) {
        return is_missing(token) ? std::string_view{} : text_of(token, scratch_);
    }

    symbol intern(json_token const& token) {
        if (token.kind == token_kind::container) {
            return intern_container(token);
        }
        auto const value = text(token);
        if (value.empty()) {
            return 0;
        }
        auto& recent = recent_[slot_of(value)];
        if (!same_text(trace_->symbols[recent], value)) {
            recent = intern_checked(*draft_, value);
        }
        return recent;
    }

    std::uint32_t track_of(json_token const& pid_token, json_token const& tid_token) {
        auto const pid = intern(pid_token);
        return track_of(pid, intern(tid_token));
    }

    /// Takes over the tracks and the names of a later part of the file, and gives its tracks'
    /// places here. `symbols` has the ids that its symbols have here.
    std::vector<std::uint32_t> append(trace_names const& later,
                                      std::vector<symbol> const& symbols) {
        auto const rename = [&](symbol& name, symbol later_name) {
            name = later_name == 0 ? name : symbols[later_name];
        };
        for (auto const& [pid, named] : later.processes_) {
            rename(processes_[symbols[pid]].process_name, named.process_name);
            rename(processes_[symbols[pid]].process_label, named.process_label);
        }
        std::vector<std::uint32_t> places;
        for (auto const& lane : later.trace_->tracks) {
            places.push_back(track_of(symbols[lane.pid], symbols[lane.tid]));
            rename(trace_->tracks[places.back()].thread_name, lane.thread_name);
        }
        return places;
    }

    /// Where the names of a process wait, since they may come before or after its tracks.
    track& process(json_token const& pid) { return processes_[intern(pid)]; }

    void name_tracks() {
        for (auto& lane : trace_->tracks) {
            lane.process_name = processes_[lane.pid].process_name;
            lane.process_label = processes_[lane.pid].process_label;
        }
    }

private:
    /// Shapes recur, and finding one as it was written is quicker than compacting it.
    [[gnu::noinline]] symbol intern_container(json_token const& token) {
        constexpr std::size_t most_remembered = 4096;
        constexpr std::size_t longest_remembered = 1024;
        if (auto const known = containers_as_written_.find(token.text)) {
            return container_symbols_[*known];
        }
        auto const id = intern_checked(*draft_, text(token));
        if (container_symbols_.size() < most_remembered && token.text.size() < longest_remembered) {
            containers_as_written_.intern(token.text);
            container_symbols_.push_back(id);
        }
        return id;
    }

    static constexpr std::size_t recent_slots = 1024;

    std::uint32_t track_of(symbol pid, symbol tid) {
        auto const next = static_cast<std::uint32_t>(trace_->tracks.size());
        auto const [entry, is_new] = tracks_.try_emplace((std::uint64_t{pid} << 32U) | tid, next);
        if (is_new) {
            trace_->tracks.push_back({.pid = pid, .tid = tid});
        }
        return entry->second;
    }

    /// A few strings recur all the time, and comparing with the last one that had the same length
    /// and a few of the same bytes is much cheaper than hashing.
    static std::size_t slot_of(std::string_view text) {
        auto const byte = [&](std::size_t at) -> std::size_t {
            return static_cast<unsigned char>(text[at]);
        };
        auto const last = text.size() - 1;
        return (last * 131 + byte(0) * 31 + byte(last / 2) * 7 + byte(last) * 17) % recent_slots;
    }

    trace_draft* draft_;
    trace* trace_;
    std::string scratch_;
    symbol_table containers_as_written_;
    std::vector<symbol> container_symbols_{0}; // By their ids in that table.
    std::array<symbol, recent_slots> recent_{};
    boost::unordered_flat_map<std::uint64_t, std::uint32_t> tracks_;
    std::map<symbol, track> processes_;
};

} // namespace runlens::detail
