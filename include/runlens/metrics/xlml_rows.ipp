#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/json.hpp>
#include <runlens/io/atomic_file.hpp>
#include <runlens/metrics/detail/sha256.hpp>
#include <runlens/metrics/xlml_rows.hpp>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace runlens {

inline std::string run_uuid(std::string job_id, std::size_t run_index) {
    constexpr std::string_view uuid_shape = "00000000-0000-0000-0000-000000000000";
    bool const is_uuid = job_id.size() == uuid_shape.size() &&
                         job_id[uuid_shape.find('-')] == '-' &&
                         job_id[uuid_shape.rfind('-')] == '-';
    if (!is_uuid && !job_id.empty() && detail::is_digit(job_id.back())) {
        job_id += '\0';
    }
    return detail::sha256_hex(job_id + std::to_string(run_index));
}

inline xlml_rows to_xlml_rows(metrics_result const& result, std::string job_id) {
    if (job_id.empty()) {
        job_id = to_string(boost::uuids::random_generator{}());
    }
    xlml_rows rows;
    for (std::size_t index = 0; index < result.runs.size(); ++index) {
        auto const uuid = run_uuid(job_id, index);
        for (auto const& [key, value] : result.runs[index].metrics) {
            rows.metric_history.push_back({uuid, key, value});
        }
        for (auto const& [key, value] : result.runs[index].dimensions) {
            rows.metadata_history.push_back({uuid, key, value});
        }
    }
    return rows;
}

inline void save_xlml_rows(std::filesystem::path const& folder, xlml_rows const& rows,
                           dataset_option dataset) {
    for_each_field(rows, [&](std::string_view table_name, auto const& table_rows) {
        atomic_file file{folder / (std::string{enum_name(dataset).value_or("")} + '.' +
                                   std::string{table_name} + ".json")};
        std::string text;
        for (auto const& row : table_rows) {
            text += to_json(row, {.indent = 0}) + '\n';
        }
        file.write(text);
        file.commit();
    });
}

} // namespace runlens
