#pragma once

#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/sqlite_magic.hpp>
#include <runlens/metrics/readers/detail/log_decoders.hpp>

#if defined(RUNLENS_WITH_SQLITE)
#include <runlens/metrics/readers/detail/mlflow_database.hpp>
#endif

#include <vector>

namespace runlens::detail {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE log_decoders built_log_decoders() {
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

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens::detail
