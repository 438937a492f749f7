#pragma once

#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/trace/readers/all_readers.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_reader.hpp>
#include <runlens/trace/readers/detail/rocprof/rocprof_csv.hpp>
#include <runlens/trace/readers/detail/rocprof/rocprof_json.hpp>
#include <runlens/trace/readers/detail/unreadable.hpp>
#include <runlens/trace/readers/detail/xplane/xplane_reader.hpp>

#if defined(RUNLENS_WITH_SQLITE)
#include <runlens/trace/readers/detail/nsight/nsight_report.hpp>
#include <runlens/trace/readers/detail/sqlite_reader.hpp>
#endif

#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE std::vector<trace_reader> all_readers(std::vector<trace_reader> own) {
#if defined(RUNLENS_WITH_SQLITE)
    own.push_back(detail::sqlite_reader());
    own.push_back(detail::nsight_report_reader());
#else
    own.push_back(detail::database_refuser("sqlite"));
    own.push_back(detail::database_refuser("nsys-rep"));
#endif
    own.push_back(detail::xplane_reader());
    own.push_back(detail::rocprof_json_reader());
    own.push_back(detail::chrome_reader());
    own.push_back(detail::rocprof_csv_reader(detail::decode_with<decoded_source>));
    return own;
}

} // namespace RUNLENS_DETAIL_FEATURES

} // namespace runlens
