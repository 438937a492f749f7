#pragma once

// The instructions of Python's pickle protocols 2 to 5, by the names of `pickletools`.

#include <runlens/core/detail/build_mode.hpp>

#include <cstdint>
#include <string_view>

namespace runlens::detail {

enum class pickle_opcode : std::uint8_t {
    mark = '(',
    empty_tuple = ')',
    stop = '.',
    binbytes = 'B',
    short_binbytes = 'C',
    binfloat = 'G',
    binint = 'J',
    binint1 = 'K',
    binint2 = 'M',
    none = 'N',
    binstring = 'T',
    short_binstring = 'U',
    binunicode = 'X',
    empty_list = ']',
    append = 'a',
    global = 'c',
    appends = 'e',
    binget = 'h',
    inst = 'i',
    long_binget = 'j',
    binput = 'q',
    long_binput = 'r',
    setitem = 's',
    tuple = 't',
    setitems = 'u',
    empty_dict = '}',
    proto = 0x80,
    tuple1 = 0x85,
    tuple2 = 0x86,
    tuple3 = 0x87,
    newtrue = 0x88,
    newfalse = 0x89,
    long1 = 0x8A,
    short_binunicode = 0x8C,
    binunicode8 = 0x8D,
    binbytes8 = 0x8E,
    empty_set = 0x8F,
    additems = 0x90,
    frozenset = 0x91,
    stack_global = 0x93,
    memoize = 0x94,
    frame = 0x95,
    bytearray8 = 0x96,
};

/// Whether `head` opens a pickle of protocol 2 to 5.
inline bool starts_pickle(std::string_view head) {
    return head.size() > 1 && head[0] == static_cast<char>(pickle_opcode::proto) && head[1] >= 2 &&
           head[1] <= 5;
}

/// The name of an instruction that has no place in plain data. Empty if it is no instruction.
inline std::string_view name_of_refused_opcode(std::uint8_t code) {
    switch (code) {
    case 'R':
        return "REDUCE";
    case 'b':
        return "BUILD";
    case 'o':
        return "OBJ";
    case 'P':
    case 'Q':
        return "PERSID";
    case '0':
    case '1':
        return "POP";
    case 0x81:
    case 0x92:
        return "NEWOBJ";
    case 0x82:
    case 0x83:
    case 0x84:
        return "EXT";
    case 0x8B:
        return "LONG4";
    case 0x97:
        return "NEXT_BUFFER";
    default:
        return {};
    }
}

} // namespace runlens::detail
