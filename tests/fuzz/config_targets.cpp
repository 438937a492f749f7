#include "targets.hpp"

#include <runlens/config/arguments.hpp>
#include <runlens/config/load.hpp>
#include <runlens/config/read_layout.hpp>
#include <runlens/config/save.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/device/rank_table.hpp>
#include <runlens/replay/change.hpp>
#include <runlens/run/compare/gate.hpp>
#include <runlens/run/description/redact.hpp>

#include <chrono>
#include <sstream>
#include <variant>

namespace {

using runlens::file_format;

// The default budget allows more copying than a fuzzer has time for.
runlens::load_options const small{.limits = {.expansion_bytes = 1U << 16U}};

void require_round_trip(runlens::config const& settings) {
    auto const text = serialize(settings, file_format::yaml).text;
    try {
        fuzz::require(parse_config(text, file_format::yaml) == settings,
                      "what is saved reads back the same");
    } catch (runlens::error const& failure) {
        fuzz::require(failure.code() == runlens::error_code::limit_exceeded, failure.what());
    }
}

struct fuzzed_adam {
    double lr = 1;
    double beta = 0.9;
};

struct fuzzed_sgd {
    double lr = 1;
};

struct fuzzed_settings {
    std::variant<fuzzed_adam, fuzzed_sgd> optim = fuzzed_sgd{};
    std::vector<fuzzed_adam> layers{{}, {}};
    std::chrono::milliseconds every{5};
    std::string name{};
    bool fast = false;
};

template <class Parse>
void try_parsing(Parse parse) {
    try {
        parse();
    } catch (runlens::error const&) {
        // A clean refusal of one reading leaves the others to be tried.
    }
}

} // namespace

void fuzz::yaml(std::string_view bytes) {
    auto const line_end = bytes.find('\n');
    auto settings = parse_config(bytes.substr(line_end + 1), file_format::yaml, small);
    require_round_trip(settings);
    require_round_trip(runlens::config{settings.value()});
    if (auto const assignment = bytes.substr(0, line_end);
        runlens::detail::is_valid_utf8(assignment)) {
        settings.apply_override(assignment);
        require_round_trip(settings);
    }
    for (auto const format : {file_format::json, file_format::toml}) {
        serialize(settings.resolved(small.limits), format, {.allow_loss = true});
    }
    read_layout(settings);
}

void fuzz::rank_table(std::string_view bytes) {
    auto const table = read_rank_table(parse_config(bytes, file_format::json));
    for (auto const& device : table.registry.all()) {
        require(table.registry.get(device.rank_id) == device, "a rank finds its device");
    }
    check_addresses(table.registry);
}

void fuzz::arguments(std::string_view bytes) {
    std::vector<std::string> words;
    std::istringstream lines{std::string{bytes}};
    for (std::string word; std::getline(lines, word);) {
        try_parsing([&] { runlens::parse_gate(word); });
        try_parsing([&] { runlens::parse_changes(word); });
        words.push_back(word);
    }
    require(runlens::redact_arguments(words).size() == words.size(), "redaction keeps each word");
    // The files that arguments name are not opened.
    runlens::config settings;
    for (auto const& assignment :
         runlens::detail::sort_arguments(words, runlens::config{fuzzed_settings{}}).overrides) {
        settings.apply_override(assignment);
    }
    static_cast<void>(settings.as<fuzzed_settings>());
}
