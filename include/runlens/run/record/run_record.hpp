#pragma once

/// @file
/// All that is known of one run. docs/records.md gives its stored form.

#include <runlens/config/parallel_layout.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>
#include <runlens/hang/hang_results.hpp>
#include <runlens/memory/memory_results.hpp>
#include <runlens/run/description/run_description.hpp>
#include <runlens/run/record/run_profile.hpp>

#include <boost/json/value.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {

/// What a file of a run's folder was taken for.
enum class file_role {
    description, ///< A run description, from runlens or Ludwig.
    config,      ///< The run's settings.
    rank_table,  ///< An Ascend rank table.
    metrics,     ///< A log, an event file or a result.
    trace,       ///< A profiler's recording.
    snapshot,    ///< From `torch.cuda.memory._dump_snapshot`.
    dump,        ///< A flight-recorder dump.
    skipped      ///< The file was not used, and its group says why.
};

/// A group holds the files of one role, or those skipped for one reason.
struct file_group {
    file_role role = file_role::skipped; ///< Only `skipped` comes with a reason.
    std::optional<std::string> reason{}; ///< Why they were skipped.
    std::int64_t count = 0;           ///< The number of files, even those that `paths` leaves out.
    std::vector<std::string> paths{}; ///< The first 20, from the run's folder.
};

/// A figure that is not finite is unknown.
struct recorded_metric {
    std::string name{};              ///< Unique in the record.
    std::optional<double> last{};    ///< The value at the greatest step that was not abandoned.
    std::optional<double> average{}; ///< The mean of the finite points.
    std::optional<double> median{};  ///< The median of the finite points.
    /// Absent for a final result, such as a benchmark's score, which has no steps.
    std::optional<std::int64_t> last_step{};
    std::int64_t points = 0; ///< The finite ones.
    /// The standard deviation of the later points about their trend; needs three.
    std::optional<double> scatter{};
    /// `scatter` rests on this many points, which are at most 100.
    std::int64_t scatter_points = 0;
    /// Step and value. A long series is reduced to the means of neighbouring points.
    std::vector<std::pair<std::int64_t, double>> curve{};
    /// The number of NaNs and infinities, which `points` and `curve` leave out.
    std::int64_t non_finite_points = 0;
    /// What reading left out of the figure, if anything. A gate on it then cannot pass.
    std::optional<std::string> left_out{};
};

/// A record keeps only this much of a rank table.
struct rank_table_size {
    std::string version{};    ///< As in `rank_table::version`.
    std::int64_t servers = 0; ///< 0 for a 2.0 table, which lists no servers.
    std::int64_t devices = 0; ///< There is one device for each rank.
};

/// What a record keeps of the memory snapshots.
struct run_memory {
    std::int64_t device_count = 0; ///< In all the snapshots.
    /// The one with the highest peak, and then the gravest if that is another.
    std::vector<device_memory> devices{};
    std::optional<std::string> left_out{}; ///< A snapshot that was not read. No gate then passes.
};

/// The version of the stored format.
inline constexpr int record_schema = 3;
/// `read_record` refuses a file whose `kind` is not this.
inline constexpr std::string_view run_record_kind = "runlens_run_record";

/// Any part may be missing.
struct run_record {
    /// An older one is migrated on reading, and a newer one is refused.
    int schema = record_schema;
    std::string kind{run_record_kind};            ///< Tells the file from other JSON.
    std::string runlens_version{library_version}; ///< This release made the record.
    std::string source{};                         ///< The folder or file that it was made from.
    std::vector<file_group> files{}; ///< What each file was used for, or why it was not.
    /// By the traces, else the description, else the rank table, else the config.
    std::optional<std::int64_t> world_size{};
    std::optional<run_description> description{}; ///< Less its config, which is below.
    std::optional<boost::json::value> config{};   ///< With secrets redacted.
    /// Read from the config, if that is in a known dialect.
    std::optional<parallel_layout> layout{};
    std::optional<rank_table_size> rank_table{}; ///< Unknown unless the run has a rank table.
    std::vector<recorded_metric> metrics{};      ///< By name.
    /// What the logs give as text, such as settings.
    std::map<std::string, std::string> dimensions{};
    std::optional<run_profile>
        profile{}; ///< What remains of the traces; unknown if the run has none.
    /// Faults in all the parts, and contradictions between them.
    std::vector<diagnostic> diagnostics{};
    std::optional<run_memory> memory{}; ///< Unknown if the run has no memory snapshots.
    std::optional<hang_report> hang{};  ///< Unknown if it has no flight-recorder dumps.
};

} // namespace runlens
