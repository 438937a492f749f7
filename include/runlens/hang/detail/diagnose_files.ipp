#pragma once

#include <runlens/discover/detail/files_of_content.hpp>
#include <runlens/format/detail/pickle/json_as_pickle.hpp>
#include <runlens/format/detail/pickle/opcodes.hpp>
#include <runlens/format/detail/pickle/pickle_reader.hpp>
#include <runlens/hang/detail/diagnose_files.hpp>
#include <runlens/hang/detail/dump_ranks.hpp>
#include <runlens/hang/detail/judge_hang.hpp>
#include <runlens/hang/detail/read_dump.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE rank_dump read_dump(read_window& bytes, std::string const& name,
                                   limits const& bounds, member_lists& members) {
    pickle_document document;
    if (starts_pickle(bytes.peek(2))) {
        read_pickle(bytes, name, bounds, document);
    } else {
        read_json_as_pickle(bytes, name, bounds, document);
    }
    return dump_reader{document, name, members}.read();
}

RUNLENS_INLINE hang_report judge_dumps(std::vector<rank_dump> dumps,
                                       std::optional<std::int64_t> world_size) {
    return judge_hang(stalled_job{std::move(dumps), world_size, {}});
}

RUNLENS_INLINE std::optional<hang_report>
diagnose_dumps(run_folder& folder, file_search const& search, hang_options const& options) {
    if (auto const size = options.world_size.value_or(1); size < 1 || size > most_dumped_ranks) {
        throw error{error_code::invalid_argument, "the world size must be from 1 to 1,048,576"};
    }
    member_lists members;
    auto dumps = read_files_of(
        folder, {file_content::dump, "a flight-recorder dump", search, options.threads},
        [&](run_file& file, read_window& bytes) {
            return dump_in_file{read_dump(bytes, file_at(file.path).name, search.bounds, members),
                                &file};
        });
    auto by_rank = one_dump_for_each_rank(std::move(dumps), folder);
    if (by_rank.dumps.empty()) {
        return std::nullopt;
    }
    return judge_hang(stalled_job{std::move(by_rank.dumps), options.world_size, by_rank.damaged});
}

RUNLENS_INLINE void throw_no_dumps(std::vector<std::filesystem::path> const& paths,
                                   run_folder const& folder) {
    throw_none_found(paths, folder, "flight-recorder dump",
                     "TORCH_FR_DUMP_TEMP_FILE says where PyTorch writes them");
}

} // namespace runlens::detail
