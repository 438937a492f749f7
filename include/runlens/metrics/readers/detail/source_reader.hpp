#pragma once

// Reads files of any metric format, and joins what they give into runs.

#include <runlens/core/diagnostic.hpp>
#include <runlens/discover/detail/identify.hpp>
#include <runlens/discover/detail/log_places.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/metrics/detail/resumed_logs.hpp>
#include <runlens/metrics/detail/run_collector.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metric_config.hpp>
#include <runlens/metrics/metrics_result.hpp>
#include <runlens/metrics/readers/detail/log_decoders.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// Which of the files that it is given a reader takes for logs.
enum class file_choice {
    named,       ///< Each, and one that cannot be read is an error.
    plain_logs,  ///< Those that look like logs.
    any_readable ///< All but runlens's own.
};

/// Which runs of a tracker's database are read.
enum class tracked { every_run, latest_run };

/// The files of one run. Event files form one series per tag, in the order read, and so do
/// MLflow's; every other source is reduced alone and then merged.
class source_reader {
public:
    source_reader(metrics_options const& options, tag_filter const& filter, log_decoders decoders,
                  std::vector<diagnostic>& diagnostics, tracked runs = tracked::every_run);

    /// From now on, reads no more of a log than its head.
    void only_glance() { glances_ = true; }

    /// Whether a glance left some of a file unread.
    [[nodiscard]] bool has_left_some() const { return has_left_some_; }

    /// Give it the files ahead of reading them, so that it knows which may be parts of one log.
    void expect(std::vector<std::string> const& files);

    /// A file that was not named is skipped, with a diagnostic, unless it has the format wanted.
    /// Give its `kind` if that is known already.
    void read(std::string const& file, file_choice choice, std::optional<format_type> wanted = {},
              std::optional<file_kind> kind = {});

    /// Whether all that was read is final figures, which have no steps.
    [[nodiscard]] bool has_only_results() const {
        return result_count_ > 0 && result_count_ == parts_.size();
    }

    /// The merged run, if there is one, and then those of files that hold whole runs.
    std::vector<metric_run> finish();

private:
    struct log_in_several_files {
        run_collector run;
        std::vector<metric_source> files{};
    };

    void read_file(std::string const& file, file_choice choice, std::optional<format_type> wanted,
                   std::optional<file_kind> known);

    void read_database(read_window& input, std::string const& file);

    void read_as(format_type format, read_window& input, std::string const& file);

    void read_rows(format_type format, read_window& input, std::string const& file);

    void read_rows(format_type format, read_window& input, std::string const& name,
                   metrics_options const& options, tag_filter const& filter,
                   std::vector<metric_run>& logs, std::vector<diagnostic>& diagnostics);

    void join_numbered_files(std::vector<metric_run> files);

    void read_profile(read_window& input, std::string const& name);

    metrics_options const* options_;
    tag_filter const* filter_;
    log_decoders decoders_;
    tracked runs_;
    bool glances_ = false;
    bool has_left_some_ = false;
    std::vector<diagnostic>* diagnostics_;
    log_in_several_files events_;
    log_in_several_files mlflow_;
    std::map<log_key, std::vector<metric_run>> numbered_;
    std::vector<metric_run> parts_;
    std::size_t result_count_ = 0;
    std::vector<metric_run> whole_runs_;
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/metrics/readers/detail/source_reader.ipp>
#endif
