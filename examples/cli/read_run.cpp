#include "commands.hpp"
#include "reading_options.hpp"

#include <runlens/run/record_run.hpp>

runlens::run_record cli::read_run(std::string const& path, reading_arguments const& reading,
                                  common_arguments const& common) {
    status_line status;
    return runlens::record_run(
        path, {job_options_from(reading, common, status), analysis_options_from(reading)});
}
