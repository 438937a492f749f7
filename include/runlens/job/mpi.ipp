#pragma once

#include <runlens/job/mpi.hpp>

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace runlens {

inline mpi_team::mpi_team(MPI_Comm members) {
    MPI_Initialized(&was_running_);
    if (was_running_ == 0) {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    }
    MPI_Comm_dup(members, &communicator_);
    MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(communicator_, &index_);
    MPI_Comm_size(communicator_, &size_);
}

inline mpi_team::~mpi_team() {
    MPI_Comm_free(&communicator_);
    if (was_running_ == 0) {
        MPI_Finalize();
    }
}

inline std::vector<std::string> mpi_team::gather(std::string const& message) {
    constexpr std::size_t piece = std::size_t{1} << 30U;
    auto const count = [&](std::size_t left) { return static_cast<int>(std::min(left, piece)); };
    std::uint64_t const own_size = message.size();
    std::vector<std::uint64_t> sizes(size());
    MPI_Gather(&own_size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, 0, communicator_);
    if (index_ != 0) {
        for (std::size_t at = 0; at < message.size(); at += piece) {
            MPI_Send(&message[at], count(message.size() - at), MPI_CHAR, 0, 0, communicator_);
        }
        return {};
    }
    std::vector messages{message};
    for (int sender = 1; sender < size_; ++sender) {
        auto& received = messages.emplace_back(sizes[messages.size()], '\0');
        for (std::size_t at = 0; at < received.size(); at += piece) {
            MPI_Recv(&received[at], count(received.size() - at), MPI_CHAR, sender, 0, communicator_,
                     MPI_STATUS_IGNORE);
        }
    }
    return messages;
}

} // namespace runlens
