#include "targets.hpp"

#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/detail/pickle/pickle_reader.hpp>
#include <runlens/hang/detail/diagnose_files.hpp>
#include <runlens/memory/detail/explain_files.hpp>
#include <runlens/report/hang_text.hpp>
#include <runlens/report/memory_text.hpp>

void fuzz::pickle(std::string_view bytes) {
    runlens::memory_source source{bytes};
    runlens::detail::read_window window{source, 16};
    runlens::detail::pickle_document document;
    read_pickle(window, "input", {}, document);
    require(document.members(document.root).size() % 2 == 0, "each key has a value");
}

/// The bytes are the dumps of ranks 0, 1 and so on, with `<next>` between them.
void fuzz::dump(std::string_view bytes) {
    runlens::detail::member_lists members;
    std::vector<runlens::detail::rank_dump> dumps;
    for (std::size_t start = 0; start <= bytes.size();) {
        auto const end = std::min(bytes.find("<next>", start), bytes.size());
        runlens::memory_source source{bytes.substr(start, end - start)};
        runlens::detail::read_window window{source, 4096};
        dumps.push_back(read_dump(window, "input", {}, members));
        dumps.back().rank = std::ssize(dumps) - 1;
        start = end + 6;
    }
    auto const report = judge_dumps(std::move(dumps), std::nullopt);
    require(report.culprits.empty() != (report.verdict == runlens::hang_verdict::hung),
            "only a hang has culprits");
    require(runlens::detail::is_valid_utf8(to_text(report)), "output is UTF-8");
}

void fuzz::snapshot(std::string_view bytes) {
    using enum runlens::memory_change_kind;
    static std::vector<runlens::memory_options> const choices{
        {},
        {.changes = {{batch, 3}, {expandable}}},
        {.changes = {{checkpoint, 2}, {shard, 8}}, .fit_bytes = 1 << 30}};
    runlens::memory_source source{bytes};
    runlens::detail::read_window window{source, 4096};
    runlens::memory_report report;
    report.devices = explain_snapshot(window, "input", choices[bytes.size() % choices.size()],
                                      report.diagnostics);
    for (auto const& device : report.devices) {
        std::int64_t total = 0;
        for (auto const& row : device.kinds) {
            total += row.bytes;
        }
        require(total == device.peak_allocated_bytes, "the kinds add up to the peak");
    }
    require(runlens::detail::is_valid_utf8(to_text(report)), "output is UTF-8");
}
