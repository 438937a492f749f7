#pragma once

// The parts of reading a log that differ from build to build.

#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/sqlite_magic.hpp>
#include <runlens/metrics/readers/detail/database_request.hpp>

#if defined(RUNLENS_WITH_SQLITE)
#include <runlens/metrics/readers/detail/mlflow_database.hpp>
#endif

#include <vector>

namespace runlens::detail {

/// A public function hands these down, so that no other function has two bodies in one program.
struct log_decoders {
    decoder decode = nullptr;
    database_log_reader read_database = nullptr;
};

inline namespace RUNLENS_DETAIL_CODECS {

inline log_decoders built_log_decoders() {
#if defined(RUNLENS_WITH_SQLITE)
    return {decode_with<decoded_source>, read_mlflow_database};
#else
    return {
        decode_with<decoded_source>,
        [](database_request const& request, std::vector<diagnostic>&) -> std::vector<metric_run> {
            throw_without_sqlite(request.name);
        }};
#endif
}

} // namespace RUNLENS_DETAIL_CODECS
} // namespace runlens::detail
