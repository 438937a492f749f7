// A random edit of a random config leaves every other value, tag, comment and document as it was.

#include "support/checks.hpp"
#include "support/configs.hpp"
#include "support/files.hpp"

#include <runlens/config/load.hpp>
#include <runlens/config/save.hpp>

#include <random>

namespace {

using runlens::file_format;
using test::strings;

/// A piece of text that must stay unless its owner, or what holds that, is edited.
struct typed_piece {
    std::string owner;
    std::string text;
};

struct random_config {
    file_format format;
    std::mt19937 dice;
    std::string line_break = "\n";
    std::string text{};
    std::vector<typed_piece> pieces{};
    strings paths{};
    strings anchors{};
    int names = 0;
};

std::size_t roll(random_config& made, std::size_t sides) {
    return made.dice() % sides;
}

std::string pick(random_config& made, strings const& choices) {
    return choices[roll(made, choices.size())];
}

std::string new_name(random_config& made) {
    return 'k' + std::to_string(++made.names) + 'x';
}

void type(random_config& made, std::string const& owner, std::string const& text) {
    made.text += text;
    made.pieces.push_back({owner, text});
}

void end_line(random_config& made, std::string const& owner) {
    if (roll(made, 2) == 0) {
        made.text += ' ';
        type(made, owner, (made.format == file_format::json ? "// " : "# ") + new_name(made));
    }
    made.text += made.line_break;
}

std::string random_scalar(random_config& made) {
    if (roll(made, 2) == 0) {
        return pick(made, {"1234e56", "1.10", "1e-5", "-0.0", "7", "true", R"("a, b # \u00e9]")"});
    }
    if (made.format == file_format::json) {
        return pick(made, {"Infinity", "NaN", "null", "123456789012345678901234567890", "1E+2"});
    }
    if (made.format == file_format::toml) {
        return pick(made, {"0x1F", "1_000", "0b11", "+inf", "1979-05-27 07:32:00.50Z", "'é'",
                           R"("""a"""")"});
    }
    return pick(made, {"0x1F", "1_000", "010", "no", "~", ".NaN", "2024-01-01", "'it''s é'",
                       "!!python/name:a.B ''", "!Ref x", "!!str 5", "99999999999999999999"});
}

/// Types the key of a new member, or nothing for an item, and gives the path.
std::string begin_entry(random_config& made, std::string const& parent, bool is_list,
                        std::size_t index) {
    auto const key = is_list ? std::to_string(index) : new_name(made);
    auto path = parent.empty() ? key : parent + '.' + key;
    made.paths.push_back(path);
    if (!is_list) {
        type(made, path, made.format == file_format::json ? '"' + key + '"' : key);
        made.text += made.format == file_format::toml ? " =" : ":";
    }
    return path;
}

void type_bracketed(random_config& made, std::string const& path, int depth) {
    if (depth == 0 || (!path.empty() && roll(made, 2) == 0)) {
        type(made, path, random_scalar(made));
        return;
    }
    bool const is_list = !path.empty() && roll(made, 2) == 0;
    bool const may_spread = is_list || made.format != file_format::toml;
    bool const is_spread = may_spread && roll(made, 2) == 0;
    std::string const margin(20, ' ');
    made.text += is_list ? '[' : '{';
    made.text += is_spread ? made.line_break : "";
    for (std::size_t i = 0, count = roll(made, 4) + (path.empty() ? 1 : 0); i < count; ++i) {
        made.text += is_spread ? margin : "";
        auto const child = begin_entry(made, path, is_list, i);
        made.text += ' ';
        type_bracketed(made, child, depth - 1);
        made.text += i + 1 < count || (may_spread && roll(made, 3) == 0) ? "," : "";
        if (is_spread) {
            end_line(made, child);
        }
    }
    made.text += (is_spread ? margin : "") + (is_list ? ']' : '}');
}

void type_block(random_config& made, std::string const& path, std::string const& margin,
                bool is_list, int depth) {
    for (std::size_t i = 0, count = 1 + roll(made, 3); i < count; ++i) {
        if (!made.text.ends_with("- ")) {
            if (roll(made, 4) == 0) {
                type(made, path, "# " + new_name(made) + made.line_break);
            }
            made.text += margin;
        }
        made.text += is_list ? "-" : "";
        auto const child = begin_entry(made, path, is_list, i);
        auto const kind = roll(made, depth > 0 ? 9 : 5);
        auto const anchor = kind > 1 && kind < 8 && roll(made, 4) == 0 ? new_name(made) : "";
        made.text += anchor.empty() ? "" : " &" + anchor;
        if (kind == 0 && !made.anchors.empty()) {
            made.text += " *" + pick(made, made.anchors);
            end_line(made, child);
        } else if (kind == 1) {
            end_line(made, child);
        } else if (kind == 2) {
            type(made, child, " |" + made.line_break + margin + "  text" + made.line_break);
        } else if (kind < 5) {
            made.text += ' ';
            type_bracketed(made, child, 2);
            end_line(made, child);
        } else if (kind == 8 && is_list) {
            made.text += ' ';
            type_block(made, child, margin + "  ", roll(made, 3) == 0, depth - 1);
        } else {
            bool const holds_list = kind == 5;
            if (roll(made, 3) == 0) {
                type(made, child, holds_list ? " !!python/tuple" : " !!python/object:a.B");
            }
            end_line(made, child);
            bool const is_flush = holds_list && !is_list && roll(made, 2) == 0;
            type_block(made, child, is_flush ? margin : margin + "  ", holds_list, depth - 1);
        }
        if (!anchor.empty()) {
            made.anchors.push_back(anchor);
        }
    }
}

void type_table(random_config& made, std::string const& path, std::string const& name, int depth) {
    for (auto count = roll(made, 3) + (path.empty() ? 1 : 0); count > 0; --count) {
        auto parent = path;
        if (roll(made, 4) == 0) {
            auto const key = new_name(made);
            made.text += key + '.';
            parent += (path.empty() ? "" : ".") + key;
            made.paths.push_back(parent);
        }
        auto const child = begin_entry(made, parent, false, 0);
        type_bracketed(made, child, 2);
        end_line(made, child);
    }
    for (auto count = depth > 0 ? roll(made, 3) : 0; count > 0; --count) {
        auto const key = (path.empty() ? "" : ".") + new_name(made);
        auto const tables = roll(made, 3);
        made.paths.push_back(path + key);
        for (std::size_t i = 0; i < std::max<std::size_t>(tables, 1); ++i) {
            auto const child = path + key + (tables > 0 ? '.' + std::to_string(i) : "");
            made.paths.push_back(child);
            type(made, "", "# " + new_name(made) + made.line_break);
            type(made, child, tables > 0 ? "[[" + name + key + "]]" : '[' + name + key + ']');
            end_line(made, child);
            type_table(made, child, name + key, depth - 1);
        }
    }
}

random_config make_config(file_format format, unsigned seed) {
    random_config made{format, std::mt19937{seed}, seed % 5 == 0 ? "\r\n" : "\n"};
    if (format == file_format::json) {
        type_bracketed(made, "", 3);
    } else if (format == file_format::toml) {
        type_table(made, "", "", 2);
    } else {
        type(made, "", "first: 1e3 # one" + made.line_break + "---" + made.line_break);
        type_block(made, "", "", false, 3);
        type(made, "", "---" + made.line_break + "last: !!python/tuple [1.0e3]");
    }
    return made;
}

bool is_within(std::string const& path, std::string const& outer) {
    return (path + '.').starts_with(outer + '.');
}

struct random_edit {
    std::string path;
    std::string assignment;
};

random_edit make_edit(random_config& made, runlens::config const& settings) {
    auto path = pick(made, made.paths);
    auto const kind = roll(made, 3);
    if (kind == 0) {
        return {path, '~' + path};
    }
    if (auto const part = settings.at(path); kind == 1 && part.value().is_structured()) {
        path += '.' + (part.value().is_array() ? std::to_string(part.size()) : "added");
    }
    if (made.format == file_format::toml && runlens::detail::is_digit(path.back())) {
        return {path, path + "={a: 1}"}; // A list of [[tables]] takes nothing else.
    }
    return {path, path + '=' +
                      pick(made, {"5", "2.50", "two words", "[]", "{}", "[1, [2]]",
                                  "{a: {b: 1}, c: 2}", "[{a: 1}, {a: 2}]"})};
}

void check_random_edit(file_format format, unsigned seed, std::filesystem::path const& file) {
    auto made = make_config(format, seed);
    runlens::load_options const options{.format = format,
                                        .document = format == file_format::yaml ? 1 : 0};
    auto settings = runlens::parse_config(made.text, format, options);
    auto const edit = make_edit(made, settings);
    INFO(edit.assignment, " in\n", made.text);

    runlens::config expected{settings.value()};
    expected.apply_override(edit.assignment);
    settings.apply_override(edit.assignment);
    runlens::save(file, settings, {.format = format});
    auto const text = test::read_file(file);
    INFO("gave\n", text);

    auto const read = runlens::load_config(file, options);
    REQUIRE(read == settings);
    bool const aliases_may_follow =
        !edit.assignment.starts_with('~') && made.text.find(" *") != std::string::npos;
    REQUIRE((aliases_may_follow ? read.at(edit.path) == expected.at(edit.path) : read == expected));
    std::size_t at = 0;
    for (auto const& piece : made.pieces) {
        if (!is_within(piece.owner, edit.path)) {
            at = text.find(piece.text, at);
            REQUIRE_MESSAGE(at != std::string::npos, "it lost ", piece.text);
            at += piece.text.size();
        }
    }
}

} // namespace

TEST_CASE("a random edit leaves the rest of a random config as it was") {
    test::scratch_folder const folder;
    for (auto const format : {file_format::yaml, file_format::json, file_format::toml}) {
        for (unsigned seed = 0; seed < 300; ++seed) {
            check_random_edit(format, seed, folder.path() / "edited");
        }
    }
}
