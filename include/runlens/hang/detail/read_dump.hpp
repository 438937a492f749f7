#pragma once

// Reads one rank's flight-recorder dump.

#include <runlens/core/error.hpp>
#include <runlens/hang/detail/call_spellings.hpp>
#include <runlens/trace/readers/detail/spellings/stack_frames.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

class dump_reader {
public:
    dump_reader(pickle_document const& document, std::string const& name, member_lists& members)
        : document_{&document}, name_{&name}, members_{&members} {}

    rank_dump read() {
        auto const root = document_->root;
        auto const listed = member(root, "entries");
        if (listed.kind() != pickle_kind::list &&
            member(root, "pg_config").kind() != pickle_kind::dict) {
            refuse("it holds other data, and is no flight-recorder dump");
        }
        read_groups(document_->members(member(root, "pg_config")));
        read_counts(document_->members(member(root, "pg_status")));
        auto const all = document_->items(listed);
        for (auto const one : all) {
            read_entry(one);
        }
        close_batches();
        dump_.entries = all.size();
        auto const last_run = start_of_last_run();
        std::vector<std::vector<entry const*>> by_group(dump_.groups.size());
        for (auto const& one : entries_) {
            by_group[one.group].push_back(&one);
        }
        for (std::size_t i = 0; i < by_group.size(); ++i) {
            keep_calls(dump_.groups[i], by_group[i], last_run);
        }
        if (!all.empty()) {
            dump_.last_time_ns = number(member(all.back(), "time_created_ns"));
        }
        dump_.has_lost_calls = has_lost_calls(all);
        return std::move(dump_);
    }

private:
    static constexpr std::size_t longest_name = 200;

    struct entry {
        pickle_value whole;
        std::size_t group = 0;
        std::string_view operation{};
        call_form form = call_form::joint;
        call_state state = call_state::enqueued;
        std::int64_t collective = 0;
        std::int64_t transfer = 0;
        std::size_t position = 0;
        bool is_kept = true;
    };

    [[noreturn]] void refuse(std::string const& reason) const {
        throw error{error_code::wrong_format, reason, {.file = *name_}};
    }

    [[nodiscard]] pickle_value member(pickle_value dict, std::string_view name) const {
        return document_->member(dict, name);
    }

    [[nodiscard]] std::string_view text(pickle_value value) const {
        return document_->text(value).substr(0, longest_name);
    }

    [[nodiscard]] std::int64_t number(pickle_value value) const {
        return count_in(*document_, value);
    }

    /// To take an unknown state for unfinished would accuse the rank.
    [[nodiscard]] call_state state_named(pickle_value name) const {
        if (name == completed_) {
            return call_state::finished;
        }
        if (name != started_ && name != scheduled_) {
            refuse(fmt::format("an entry's state is \"{}\", not scheduled, started or completed",
                               text(name)));
        }
        return name == started_ ? call_state::started : call_state::enqueued;
    }

    std::size_t group_named(pickle_value name) {
        auto const [found, is_new] = places_.try_emplace(name.payload(), dump_.groups.size());
        if (is_new) {
            dump_.groups.push_back({std::string{text(name)}});
        }
        return found->second;
    }

    void read_groups(std::span<pickle_value const> configs) {
        for (std::size_t i = 0; i < configs.size(); i += 2) {
            auto const ranks = document_->text(member(configs[i + 1], "ranks"));
            std::scoped_lock const lock{members_->mutex};
            auto listed = members_->by_text.find(ranks);
            if (listed == members_->by_text.end()) {
                listed = members_->by_text.emplace(ranks, ranks_in_text(ranks)).first;
            }
            if (!listed->second.empty()) { // Gloo gives one list, of no name.
                dump_.least_world_size =
                    std::max(dump_.least_world_size, std::ranges::max(listed->second) + 1);
            }
            if (!listed->second.empty() && !text(configs[i]).empty()) {
                auto& group = dump_.groups[group_named(configs[i])];
                group.description = text(member(configs[i + 1], "desc"));
                group.members = &listed->second;
            }
        }
    }

    void read_counts(std::span<pickle_value const> statuses) {
        for (std::size_t i = 0; i < statuses.size(); i += 2) {
            dump_.counts[number(statuses[i])] = {
                number(member(statuses[i + 1], "last_enqueued_collective")),
                number(member(statuses[i + 1], "last_completed_collective"))};
        }
    }

    void read_entry(pickle_value whole) {
        auto const name = text(document_->member(whole, profiling_name_));
        auto const names = document_->items(document_->member(whole, process_group_));
        if (name.empty() || names.empty() || names.front().kind() != pickle_kind::text) {
            refuse("an entry lacks its name or its process group, as before PyTorch 2.3");
        }
        entry read{whole, group_named(names.front()), operation_in(name)};
        if (auto& group = dump_.groups[read.group]; !group.local_id) {
            group.description = names.size() > 1 ? text(names[1]) : "";
            group.local_id = number(member(whole, "pg_id"));
        }
        read.form = form_of_call(read.operation);
        auto const own_count = document_->member(whole, collective_);
        read.collective = number(own_count == pickle_value{} ? member(whole, "seq_id") : own_count);
        read.transfer = number(document_->member(whole, transfer_));
        read.position = entries_.size();
        read.state = state_named(document_->member(whole, state_));
        // Work that is retired and not completed has timed out, if the backend can tell.
        if (read.state != call_state::finished && !tells_completion(name)) {
            dump_.tells_completion = false;
            bool const is_retired = number(document_->member(whole, retired_)) != 0;
            read.state = is_retired ? call_state::returned : read.state;
        }
        entries_.push_back(read);
    }

    /// The entries of a batch share their numbers, and only the closing `coalesced` has a true
    /// state. A dump of unfinished work alone omits a closing entry that has finished.
    void close_batches() {
        for (auto first = entries_.begin(); first != entries_.end();) {
            auto const end = std::find_if(first + 1, entries_.end(), [&](entry const& next) {
                return next.group != first->group || next.collective != first->collective ||
                       next.transfer != first->transfer;
            });
            auto& last = *(end - 1);
            bool const is_closed = last.operation == "coalesced";
            bool const is_transfer = first->form > call_form::rooted;
            if (end - first > 1 && (is_closed || (is_transfer && first->transfer > 0))) {
                for (auto& part : std::span{first, end}) {
                    part.state = is_closed ? last.state : call_state::finished;
                    part.position = first->position;
                    part.is_kept = is_transfer ? part.form > call_form::rooted : &part == &*first;
                }
            } else if (is_closed && number(member(last.whole, "is_p2p")) != 0) {
                last.form = call_form::receive; // From a peer that is not known.
            }
            first = end;
        }
    }

    [[nodiscard]] std::int64_t time_of(entry const& one) const {
        return number(member(one.whole, "time_created_ns"));
    }

    [[nodiscard]] std::int64_t timeout_of(entry const& one) const {
        constexpr std::int64_t longest_ms = 1'000'000'000;
        auto const limit = number(member(one.whole, "timeout_ms"));
        return 1'000'000 * (limit > 0 ? std::min(limit, longest_ms) : longest_ms);
    }

    /// Where the calls that may have failed begin. A handler may have made a few more after a
    /// timeout, and asynchronous calls, such as a backward pass's, fail together.
    [[nodiscard]] std::size_t start_of_last_run() const {
        constexpr std::size_t most_in_handler = 3;
        if (entries_.empty() || dump_.tells_completion) {
            return entries_.size();
        }
        auto start = entries_.size() - 1;
        for (auto i = start; i > 0 && i + most_in_handler >= entries_.size(); --i) {
            start = time_of(entries_[i]) - time_of(entries_[i - 1]) >= timeout_of(entries_[i - 1])
                        ? i - 1
                        : start;
        }
        auto const& last = entries_[start];
        auto const frames = frames_in(*document_, member(last.whole, "frames"));
        auto const counts = dump_.counts.find(dump_.groups[last.group].local_id.value_or(-1));
        bool const is_asynchronous =
            std::ranges::count(frames, "backward", &stack_frame::function) > 0 ||
            (counts != dump_.counts.end() &&
             counts->second.completed + 1 < counts->second.enqueued);
        while (is_asynchronous && start > 0 && entries_[start - 1].group == last.group &&
               entries_[start - 1].operation == last.operation) {
            --start;
        }
        return start;
    }

    dumped_call call_of(entry const& one, dumped_group const& group) {
        dumped_call call{.form = one.form,
                         .state = one.state,
                         .position = one.position,
                         .time_ns = time_of(one),
                         .timeout_ns = timeout_of(one),
                         .is_last = &one == &entries_.back()};
        call.shown = {std::string{one.operation}, shapes_of_call(*document_, one.whole), group.name,
                      group.description, call.is_collective() ? one.collective : one.transfer};
        auto const frames = frames_in(*document_, member(one.whole, "frames"));
        dump_.has_stacks |= !frames.empty();
        if (auto const own = find_user_frame(frames); own != std::span{frames}.end()) {
            call.shown.file = own->file;
            call.shown.line = own->line;
            call.shown.function = own->function;
        }
        if (call.is_collective()) {
            call.signature = signature_of_call(*document_, one.whole, one.operation);
        } else {
            call.peer = peer_in(one.operation, group.members);
        }
        return call;
    }

    void keep_calls(dumped_group& group, std::vector<entry const*> entries, std::size_t last_run) {
        constexpr std::size_t most_done = 8;
        constexpr std::size_t most_unfinished = 16;
        std::erase_if(entries, [](entry const* one) { return !one->is_kept; });
        bool has_transfers = false;
        for (auto const* const one : entries) {
            bool const is_transfer = one->form > call_form::rooted;
            auto& last = is_transfer ? group.last_transfer : group.last_enqueued;
            last = std::max(last, is_transfer ? one->transfer : one->collective);
            has_transfers |= is_transfer;
        }
        auto const is_open = [](entry const* one) { return one->state <= call_state::started; };
        auto done =
            static_cast<std::size_t>(std::ssize(entries) - std::ranges::count_if(entries, is_open));
        std::size_t unfinished = 0;
        for (auto const* const one : entries) {
            if (is_open(one) ? ++unfinished <= most_unfinished : done-- <= most_done) {
                group.calls.push_back(call_of(*one, group));
                group.calls.back().may_have_failed = one->position >= last_run;
            }
        }
        auto const counts = dump_.counts.find(group.local_id.value_or(-1));
        dump_.has_unrecorded_calls |= !dump_.tells_completion && counts != dump_.counts.end() &&
                                      counts->second.enqueued > group.last_enqueued;
        group.has_lost_head = !entries.empty() && !has_transfers && dump_.tells_completion &&
                              counts != dump_.counts.end() && is_open(entries.front()) &&
                              counts->second.completed + 1 < entries.front()->collective &&
                              counts->second.enqueued == group.last_enqueued &&
                              entries.front()->transfer == 0;
    }

    /// Only a ring that has wrapped, or is turned off, can lose a call.
    [[nodiscard]] bool has_lost_calls(std::span<pickle_value const> all) const {
        if (!dump_.tells_completion ||
            (!all.empty() && number(member(all.front(), "record_id")) == 0)) {
            return false;
        }
        auto unseen = dump_.counts;
        for (auto const& group : dump_.groups) {
            unseen.erase(group.local_id.value_or(-1));
        }
        return std::ranges::any_of(dump_.groups, &dumped_group::has_lost_head) ||
               std::ranges::any_of(unseen, [](auto const& counted) {
                   return counted.second.completed < counted.second.enqueued;
               });
    }

    pickle_document const* document_;
    std::string const* name_;
    member_lists* members_;
    pickle_value profiling_name_ = document_->key("profiling_name");
    pickle_value process_group_ = document_->key("process_group");
    pickle_value collective_ = document_->key("collective_seq_id");
    pickle_value transfer_ = document_->key("p2p_seq_id");
    pickle_value state_ = document_->key("state");
    pickle_value retired_ = document_->key("retired");
    pickle_value completed_ = document_->key("completed");
    pickle_value started_ = document_->key("started");
    pickle_value scheduled_ = document_->key("scheduled");

    rank_dump dump_;
    std::map<std::uint64_t, std::size_t> places_; ///< Of the groups, by their names' values.
    std::vector<entry> entries_;
};

} // namespace runlens::detail
