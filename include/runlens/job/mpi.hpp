#pragma once

/// @file
/// The only header that needs MPI. Give an `mpi_team` to `summarize_together` or `describe_nodes`.

#include <runlens/job/process_team.hpp>

#include <mpi.h>

#include <cstddef>
#include <string>
#include <vector>

namespace runlens {

/// Starts and ends MPI, unless the program already has. It talks on a communicator of its own, on
/// which a failed call aborts the job, so that no process is left waiting.
class mpi_team final : public process_team {
public:
    /// Every process of `members` must construct one, since the communicator is duplicated.
    explicit mpi_team(MPI_Comm members = MPI_COMM_WORLD);

    /// Finalises MPI only if the constructor started it.
    inline ~mpi_team() override;

    /// Gives the rank in the communicator.
    [[nodiscard]] std::size_t index() const override { return static_cast<std::size_t>(index_); }
    /// Gives the size of the communicator.
    [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(size_); }

    /// Piece by piece, since MPI counts in `int`.
    inline std::vector<std::string> gather(std::string const& message) override;

private:
    MPI_Comm communicator_{};
    int was_running_ = 0;
    int index_ = 0;
    int size_ = 1;
};

} // namespace runlens

#include <runlens/job/mpi.ipp>
