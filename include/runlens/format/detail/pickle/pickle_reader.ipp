#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/format/detail/pickle/opcodes.hpp>
#include <runlens/format/detail/pickle/pickle_input.hpp>
#include <runlens/format/detail/pickle/pickle_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace runlens::detail {

/// Python's unpickler, less every instruction that names or calls something.
class pickle_machine {
public:
    pickle_machine(pickle_input input, limits const& bounds, pickle_document& document)
        : input_{input}, bounds_{bounds}, document_{&document} {}

    [[gnu::flatten]] void run() {
        while (follow(static_cast<pickle_opcode>(input_.take_number<1>()))) {
        }
        document_->root = top(0);
        if (!input_.finish()) {
            input_.refuse(
                error_code::wrong_format,
                "more follows the pickle, as in a file of torch.save or two files joined");
        }
    }

private:
    using enum pickle_opcode;

    /// False at the end. The cases are those that fill a snapshot; `follow_rarer` has the rest.
    [[gnu::always_inline]] bool follow(pickle_opcode code) {
        switch (code) {
        case binget:
            recall(input_.take_number<1>());
            return true;
        case long_binget:
            recall(input_.take_number<4>());
            return true;
        case memoize:
            memo_.push_back(top(0));
            return true;
        case binint1:
            push_integer(static_cast<std::int64_t>(input_.take_number<1>()));
            return true;
        case binint2:
            push_integer(static_cast<std::int64_t>(input_.take_number<2>()));
            return true;
        case binint:
            push_integer(static_cast<std::int32_t>(input_.take_number<4>()));
            return true;
        case long1:
            push_long(input_.take(input_.take_number<1>()));
            return true;
        case mark:
            marks_.push_back(stack_.size());
            check_depth(marks_.size());
            return true;
        case empty_dict:
            stack_.push_back(document_->add_container(pickle_kind::dict));
            return true;
        case empty_list:
        case empty_tuple:
        case empty_set:
            stack_.push_back(document_->add_container(pickle_kind::list));
            return true;
        case setitems:
            fill_container(pickle_kind::dict, count_to_mark());
            return true;
        case appends:
        case additems:
            fill_container(pickle_kind::list, count_to_mark());
            return true;
        case short_binunicode:
        case short_binbytes:
        case short_binstring:
            push_text(input_.take_number<1>());
            return true;
        case stop:
            return false;
        default:
            follow_rarer(code);
            return true;
        }
    }

    void follow_rarer(pickle_opcode code) {
        switch (code) {
        case binput:
            return remember(input_.take_number<1>());
        case long_binput:
            return remember(input_.take_number<4>());
        case binunicode:
        case binbytes:
        case binstring:
            return push_text(input_.take_number<4>());
        case binunicode8:
        case binbytes8:
        case bytearray8:
            return push_text(input_.take_number<8>());
        case newtrue:
        case newfalse:
            return push_integer(code == newtrue ? 1 : 0);
        case binfloat:
            input_.take(sizeof(double));
            [[fallthrough]];
        case none:
            stack_.emplace_back();
            return;
        case append:
            return fill_container(pickle_kind::list, 1);
        case setitem:
            return fill_container(pickle_kind::dict, 2);
        case tuple1:
            return make_tuple(1);
        case tuple2:
            return make_tuple(2);
        case tuple3:
            return make_tuple(3);
        case tuple:
        case frozenset:
            return make_tuple(count_to_mark());
        case proto:
            input_.take(1);
            return;
        case frame:
            input_.take(8);
            return;
        default:
            refuse_opcode(code);
        }
    }

    [[noreturn, gnu::noinline]] void refuse_opcode(pickle_opcode code) {
        constexpr std::size_t longest_name = 100;
        std::string name{name_of_refused_opcode(static_cast<std::uint8_t>(code))};
        if (code == global || code == inst) {
            name = take_line(longest_name) + '.';
            name += take_line(longest_name);
        } else if (code == stack_global) {
            name = std::string{document_->text(top(1)).substr(0, longest_name)} + '.' +
                   std::string{document_->text(top(0)).substr(0, longest_name)};
        } else if (name.empty()) {
            input_.refuse(error_code::syntax, "the pickle is corrupt: 0x" +
                                                  to_hex(static_cast<std::uint8_t>(code), 2) +
                                                  " is no instruction of protocols 2 to 5");
        }
        input_.refuse(error_code::unsupported,
                      "the pickle asks for " + name +
                          "; runlens runs nothing, and reads only numbers, text, lists and dicts");
    }

    std::string take_line(std::size_t longest) {
        std::string line;
        for (char c = input_.take(1)[0]; c != '\n' && line.size() < longest;
             c = input_.take(1)[0]) {
            line += c;
        }
        return line;
    }

    /// The value that has `above` others on it. A mark hides what is below it.
    [[nodiscard]] pickle_value top(std::size_t above) const {
        if (stack_.size() - (marks_.empty() ? 0 : marks_.back()) <= above) {
            input_.refuse_as_corrupt("an instruction lacks its values");
        }
        return stack_[stack_.size() - 1 - above];
    }

    std::size_t count_to_mark() {
        if (marks_.empty()) {
            input_.refuse_as_corrupt("a container ends that never began");
        }
        auto const count = stack_.size() - marks_.back();
        marks_.pop_back();
        return count;
    }

    [[gnu::always_inline]] void recall(std::size_t place) {
        if (place >= memo_.size()) {
            input_.refuse_as_corrupt("a reference leads nowhere");
        }
        stack_.push_back(memo_[place]);
    }

    /// Picklers number what they remember in order, some from 1.
    void remember(std::size_t place) {
        if (place > memo_.size() + 1) {
            input_.refuse_as_corrupt("a value is remembered out of order");
        }
        while (memo_.size() <= place) {
            memo_.emplace_back();
        }
        memo_[place] = top(0);
    }

    void push_integer(std::int64_t number) { stack_.push_back(document_->add_integer(number)); }

    /// An address or a stream with its top bit set takes a ninth byte, and keeps its 64 bits.
    void push_long(std::string_view bytes) {
        constexpr std::size_t width = sizeof(std::uint64_t);
        if (bytes.size() > width + 1 || (bytes.size() > width && bytes.back() != 0)) {
            input_.refuse(error_code::unsupported, "the pickle has an integer of over 64 bits");
        }
        std::uint64_t bits =
            !bytes.empty() && static_cast<signed char>(bytes.back()) < 0 ? ~0ULL : 0;
        for (auto i = std::min(bytes.size(), width); i-- > 0;) {
            bits = bits << 8U | static_cast<unsigned char>(bytes[i]);
        }
        push_integer(static_cast<std::int64_t>(bits));
    }

    void push_text(std::size_t size) {
        if (size > bounds_.string_bytes) {
            throw_past_limit("string_bytes", bounds_.string_bytes, input_.here());
        }
        stack_.push_back(document_->add_text(input_.take(size)));
    }

    void check_depth(std::size_t depth) const {
        if (depth > std::min<std::size_t>(bounds_.nesting_depth,
                                          std::numeric_limits<std::uint16_t>::max() - 1)) {
            throw_past_limit("nesting_depth", bounds_.nesting_depth, input_.here());
        }
    }

    /// Moves the last `count` values of the stack into `target`. Picklers finish a container before
    /// they put it in another, unless it holds itself. So depth and growth are exact.
    void move_into(pickle_value target, std::size_t count) {
        constexpr std::uint64_t always_allowed = 1'000'000;
        auto const& filled = document_->container(target);
        if (count > std::numeric_limits<std::uint32_t>::max() - filled.size) {
            input_.refuse(error_code::limit_exceeded, "a container has over 2^32 items");
        }
        if (!filled.is_sealed) {
            document_->append(target, std::span{stack_}.last(count));
        }
        if (filled.is_sealed) {
            input_.refuse(error_code::unsupported, "the pickle has a container that holds itself");
        }
        stack_.erase(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
        check_depth(filled.depth);
        if (filled.expanded > always_allowed &&
            filled.expanded / input_.offset() > bounds_.pickle_growth) {
            throw_past_limit("pickle_growth", bounds_.pickle_growth, input_.here());
        }
    }

    void fill_container(pickle_kind kind, std::size_t count) {
        auto const target = top(count);
        if (target.kind() != kind || (kind == pickle_kind::dict && count % 2 != 0)) {
            input_.refuse_as_corrupt("items do not fit their container");
        }
        move_into(target, count);
    }

    void make_tuple(std::size_t count) {
        if (count > 0) {
            static_cast<void>(top(count - 1));
        }
        auto const made = document_->add_container(pickle_kind::list);
        move_into(made, count);
        stack_.push_back(made);
    }

    pickle_input input_;
    limits bounds_;
    pickle_document* document_;
    std::vector<pickle_value> stack_;
    std::vector<std::size_t> marks_;
    std::vector<pickle_value> memo_;
};

RUNLENS_INLINE void read_pickle(read_window& bytes, std::string const& name, limits const& bounds,
                                pickle_document& document) {
    if (!starts_pickle(bytes.peek(2))) {
        throw error{error_code::wrong_format, "not a pickle of protocol 2 to 5", {.file = name}};
    }
    pickle_machine{{bytes, name}, bounds, document}.run();
}

} // namespace runlens::detail
