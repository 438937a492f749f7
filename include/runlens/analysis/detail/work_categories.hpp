#pragma once

// The category of each device event.

#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/kernel_category.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/trace.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// Looks at each distinct name once.
class work_categories {
public:
    explicit work_categories(shared_indices const& shared);

    /// Communication and copies go by their type. For the rest, the operator that made the launch
    /// decides if its name tells; else what the compiler calls the event; else its own name.
    kernel_category operator()(device_event const& work);

    /// What stands for the operator of an event that has none.
    std::string_view in_place_of_operator(device_event const& work);

private:
    kernel_category by_kernel_name(symbol name);

    /// The operator around a graph's launch says nothing of each of its kernels.
    kernel_category by_operator(event_row launch);

    shared_indices const* shared_;
    std::vector<std::optional<kernel_category>> by_kernel_; // Both are by name.
    std::vector<std::optional<kernel_category>> by_operator_;
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/detail/work_categories.ipp>
#endif
