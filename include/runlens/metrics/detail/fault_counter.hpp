#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/io/byte_source.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// One diagnostic for each kind of fault in a file, at the place of the first.
class fault_counter {
public:
    explicit fault_counter(std::vector<diagnostic>& diagnostics)
        : diagnostics_{&diagnostics}, first_{std::ssize(diagnostics)} {}

    void note(char const* code, location const& where, std::string const& message) {
        auto const known = std::find_if(diagnostics_->begin() + first_, diagnostics_->end(),
                                        [&](auto const& found) { return found.code == code; });
        if (known != diagnostics_->end()) {
            ++known->count;
        } else {
            diagnostics_->push_back({code, located(where, message)});
        }
    }

    /// For a compressed file, once it has been read.
    void note_ending(std::optional<stream_fault> fault, std::string const& file) {
        if (fault) {
            note(fault == stream_fault::truncated ? diagnostic_code::truncated
                                                  : diagnostic_code::corrupt_stream,
                 {.file = file},
                 "the compressed data is cut short or damaged; what came before was kept");
        }
    }

private:
    std::vector<diagnostic>* diagnostics_;
    std::ptrdiff_t first_;
};

} // namespace runlens::detail
