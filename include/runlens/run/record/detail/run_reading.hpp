#pragma once

// What the readers of a run's parts share.

#include <runlens/config/load.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/file_names.hpp>
#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/io/detail/natural_order.hpp>
#include <runlens/io/detail/read_all.hpp>
#include <runlens/metrics/readers/detail/log_decoders.hpp>
#include <runlens/run/record/detail/record_wording.hpp>
#include <runlens/run/record/detail/timeline_sources.hpp>
#include <runlens/run/record/record_options.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace runlens::detail {

/// The caller's `parse_config`, which differs from build to build.
using config_parser = config (*)(std::string_view, file_format, load_options const&,
                                 std::string const&);

struct run_reading {
    record_options const& options;
    log_decoders decoders;
    config_parser parse;
    run_folder folder;
    run_record record{};
    timeline_sources* timeline = nullptr; ///< Null unless it is to be filled in.

    [[nodiscard]] limits const& bounds() const { return options.job.read.limits; }

    void note(std::vector<diagnostic> const& more) {
        folder.diagnostics.insert(folder.diagnostics.end(), more.begin(), more.end());
    }
};

/// A file that is not named as YAML or TOML is JSON.
inline config load_document(run_reading const& run, run_file const& file) {
    auto const name = file.path.string();
    auto const plain = plain_name(file.path);
    bool const is_json = !is_any_of(plain.extension().string(), {".yaml", ".yml", ".toml"});
    file_source bytes{file.path};
    auto const text = read_all(*run.decoders.decode(bytes, name, run.bounds()), "config_bytes",
                               run.bounds().config_bytes, name);
    return run.parse(text, is_json ? file_format::json : format_of(plain), {.limits = run.bounds()},
                     name);
}

/// The less it is, the likelier the file is the run's own: near the top, with a usual name.
inline auto remoteness_of(run_file const& file) {
    auto const name = plain_name(file.path);
    return std::tuple{std::distance(file.relative.begin(), file.relative.end()),
                      !is_any_of(name.stem().string(), {"config", "hparams", "description"}),
                      name.extension() == ".json"};
}

/// Of several files for one part, reads the least remote that can be read; and of those, the last
/// by name. The others are skipped.
template <class Read>
void read_likeliest(run_reading& run, file_content content, Read read) {
    auto files = run.folder.holding(content);
    std::sort(files.begin(), files.end(),
              [](auto* a, auto* b) { return natural_order{}(b->relative, a->relative); });
    std::stable_sort(files.begin(), files.end(),
                     [](auto* a, auto* b) { return remoteness_of(*a) < remoteness_of(*b); });
    run_file const* used = nullptr;
    for (auto* const file : files) {
        if (used == nullptr) {
            run.folder.try_reading(*file, [&] { read(*file); });
            used = file->skipped ? nullptr : file;
            continue;
        }
        file->skipped = record_words::used_instead(used->relative);
        if (remoteness_of(*file) == remoteness_of(*used)) {
            run.note({{diagnostic_code::part_guessed,
                       record_words::as_likely(file->relative, used->relative)}});
        }
    }
}

} // namespace runlens::detail
