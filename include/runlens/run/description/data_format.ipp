#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/run/description/data_format.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace runlens {

RUNLENS_INLINE std::optional<std::string> data_format_of(std::string_view path_or_url) {
    using detail::is_any_of;
    auto text = detail::trim(path_or_url);
    if (detail::starts_with_any_of(text, {"ludwig://", "hf://"})) {
        return std::string{text.substr(0, text.find(':'))};
    }
    if (detail::contains(text, "://")) {
        text = text.substr(0, text.find_first_of("?#"));
    }
    // A dataset may be a folder of parts, such as `a.parquet/`.
    text = text.substr(0, text.find_last_not_of('/') + 1);
    auto name = detail::to_lower(text.substr(text.rfind('/') + 1));

    std::string extension;
    do {
        auto const dot = name.rfind('.');
        if (dot == std::string::npos) {
            return std::nullopt;
        }
        extension = name.substr(dot + 1);
        name.resize(dot);
    } while (is_any_of(extension, {"gz", "bz2", "xz", "zst", "zip", "lz4", "snappy", "tar"}));

    if (is_any_of(extension, {"csv", "tsv", "json", "jsonl", "parquet", "feather", "fwf", "html",
                              "orc", "hdf5", "sas", "spss", "stata"})) {
        return extension;
    }
    if (is_any_of(extension, {"xls", "xlsx", "xlsm", "xlsb", "odf", "ods", "odt"})) {
        return "excel";
    }
    for (auto const& [other, format] : {std::pair{"h5", "hdf5"},
                                        {"sas7bdat", "sas"},
                                        {"sav", "spss"},
                                        {"dta", "stata"},
                                        {"htm", "html"},
                                        {"ndjson", "jsonl"}}) {
        if (extension == other) {
            return format;
        }
    }
    return std::nullopt;
}

} // namespace runlens
