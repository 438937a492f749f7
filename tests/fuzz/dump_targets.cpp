#include "targets.hpp"

#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/detail/pickle/pickle_reader.hpp>
#include <runlens/memory/detail/explain_files.hpp>
#include <runlens/report/memory_text.hpp>

void fuzz::pickle(std::string_view bytes) {
    runlens::memory_source source{bytes};
    runlens::detail::read_window window{source, 16};
    runlens::detail::pickle_document document;
    read_pickle(window, "input", {}, document);
    require(document.members(document.root).size() % 2 == 0, "each key has a value");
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
