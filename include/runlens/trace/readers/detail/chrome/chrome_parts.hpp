#pragma once

// Reads one document in several parts at once. Where a part begins is only a guess. It holds if the
// reader of the text before arrives at just that byte; if not, that reader goes on in its place. So
// the result never depends on the parts, whatever the text.

#include <runlens/core/detail/json_head.hpp>
#include <runlens/core/detail/parallel_for.hpp>
#include <runlens/io/detail/file_tail.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_builder.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_document.hpp>
#include <runlens/trace/trace_builder.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace runlens::detail {

struct document_parts {
    std::vector<std::uint64_t> starts{}; ///< Of all but the first, in order.
    std::function<std::unique_ptr<byte_source>(std::uint64_t start)> open{};
};

/// The place after the first `}` that a comma and a `{` follow.
inline std::optional<std::size_t> likely_event_end(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    for (auto end = text.find('}'); end != std::string_view::npos; end = text.find('}', end + 1)) {
        auto const comma = text.find_first_not_of(space, end + 1);
        auto const next =
            comma == std::string_view::npos ? comma : text.find_first_not_of(space, comma + 1);
        if (next != std::string_view::npos && text[comma] == ',' && text[next] == '{') {
            return end + 1;
        }
    }
    return std::nullopt;
}

/// There are no parts unless it is a large regular file that is not compressed.
inline document_parts divide_file(trace_file const& file, std::size_t threads) {
    constexpr std::uint64_t least_part_bytes = std::uint64_t{2} << 20U;
    std::error_code no_size;
    auto const size =
        file.path && threads > 1 ? std::filesystem::file_size(*file.path, no_size) : 0;
    auto const count = no_size ? 0 : std::min<std::uint64_t>(threads, size / least_part_bytes);
    auto const text_at = [&](std::uint64_t offset) {
        std::string text(trace_file::head_bytes, '\0');
        text.resize(file_tail{*file.path, offset}.read(text));
        return text;
    };
    if (count < 2 || text_at(0) != file.head) {
        return {};
    }
    document_parts parts{.open = [path = *file.path](std::uint64_t start) {
        return std::make_unique<file_tail>(path, start);
    }};
    for (std::uint64_t part = 1; part < count; ++part) {
        if (auto const end = likely_event_end(text_at(size / count * part))) {
            parts.starts.push_back(size / count * part + *end);
        }
    }
    return parts;
}

struct later_part {
    later_part(trace_file const& file, read_options const& options, document_parts const& parts,
               std::uint64_t start)
        : bytes{parts.open(start)}, draft{{.source = file.name}, options},
          document{*bytes, options.limits, draft.log,
                   events, start,          without_leading_space(file.head).starts_with('[')} {}

    std::unique_ptr<byte_source> bytes;
    trace_draft draft;
    chrome_builder events{draft};
    chrome_document<chrome_builder> document;
};

/// `bytes` are the whole document.
inline trace read_in_parts(trace_file const& file, byte_source& bytes, read_options const& options,
                           document_parts const& parts) {
    auto const& starts = parts.starts;
    auto const end_of = [&](std::size_t part) {
        return part < starts.size() ? starts[part] : std::numeric_limits<std::uint64_t>::max();
    };
    trace_builder builder{file.name, options};
    chrome_builder events{builder.draft()};
    chrome_document first{bytes, options.limits, builder.draft().log, events};
    std::vector<std::unique_ptr<later_part>> later(starts.size());
    parallel_for(starts.size() + 1, options.threads, [&](std::size_t part) {
        if (part == 0) {
            return first.read_until(end_of(0));
        }
        auto& own = later[part - 1];
        try {
            own = std::make_unique<later_part>(file, options, parts, starts[part - 1]);
            own->document.read_until(end_of(part));
        } catch (error const&) {
            own.reset(); // If the fault is real, the reader that takes over meets it too.
        }
    });

    auto* reader = &first;
    std::vector<chrome_builder*> kept;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        if (later[i] && reader->is_after_event_at(starts[i])) {
            reader = &later[i]->document;
            kept.push_back(&later[i]->events);
        } else {
            later[i].reset();
            reader->read_until(end_of(i + 1));
        }
    }
    reader->read();
    events.append(kept, options.threads);
    events.finish();
    return std::move(builder).finish();
}

} // namespace runlens::detail
