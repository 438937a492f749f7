#pragma once

// Tells which of the traces in a folder are no ranks of its job. docs/traces.md gives the rules.

#include <runlens/job/detail/rank_claim.hpp>
#include <runlens/job/detail/read_files.hpp>

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace runlens::detail {

/// What a folder's traces offer in place of one that is set aside.
struct trace_company {
    bool has_single_worker = false;
    std::set<std::string> xplane_profiles{}; ///< By path, less the suffix.
    std::set<std::filesystem::path> folders_with_profiles{};
    std::map<std::string, std::size_t> best_rocprof_forms{}; ///< By path, less the suffix.
};

void add_to_company(trace_company& company, rank_claim const& claim);

/// JAX writes a profile as `HOST.xplane.pb`, as `HOST.trace.json.gz`, and on request once more.
std::optional<std::string> why_a_copy(rank_claim const& claim, trace_company const& company);

std::optional<std::string> why_no_worker(rank_claim const& claim, trace_company const& company);

/// A file that the user named always stays. Copies go first, so that no trace gives way to one that
/// is itself set aside.
template <class Result>
void set_aside_non_ranks(std::vector<file_outcome<Result>>& files) {
    for (auto const reason_for : {why_a_copy, why_no_worker}) {
        trace_company company;
        for (auto const& file : files) {
            for (auto const& one : file.traces) {
                add_to_company(company, one.claim);
            }
        }
        for (auto& file : files) {
            if (file.was_named || file.traces.size() != 1) {
                continue;
            }
            file.set_aside = reason_for(file.traces.front().claim, company);
            if (file.set_aside) {
                file.traces.clear();
            }
        }
    }
}

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/non_ranks.ipp>
#endif
