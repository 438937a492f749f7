#pragma once

#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/config/rank_mapping.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/reflect.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {
namespace detail {

template <class Degrees>
auto& along(Degrees& degrees, parallel_axis axis) {
    switch (axis) {
    case parallel_axis::tp:
        return degrees.tp;
    case parallel_axis::cp:
        return degrees.cp;
    case parallel_axis::dp:
        return degrees.dp;
    case parallel_axis::pp:
        return degrees.pp;
    default:
        return degrees.ep;
    }
}

inline std::array<parallel_axis, 4> axes_in_order(parallel_layout const& layout,
                                                  rank_order const& order) {
    using axis = parallel_axis;
    if (order.axes != rank_order{}.axes) {
        return order.axes;
    }
    if (!layout.pp_before_dp) {
        throw_layout("ranks cannot be placed: this config numbers them in an order of its own");
    }
    return *layout.pp_before_dp ? std::array{axis::tp, axis::cp, axis::pp, axis::dp} : order.axes;
}

/// Expert layers divide the ranks of a pipeline stage afresh: expert_tp fastest, then ep.
class rank_grid {
public:
    rank_grid(parallel_layout const& layout, rank_order const& order)
        : layout_{complete_layout(layout)}, axes_{axes_in_order(layout, order)} {
        if (!std::is_permutation(axes_.begin(), axes_.end(), rank_order{}.axes.begin())) {
            throw error{error_code::invalid_argument,
                        "a rank order must name tp, cp, dp and pp once each"};
        }
        for (auto const& [axis, name] : enumerators<parallel_axis>) {
            if (!along(layout_, axis)) {
                throw_layout("ranks cannot be placed while " + std::string{name} +
                             " is unknown; give the world size");
            }
        }
        auto const room = *layout_.world_size / size(parallel_axis::pp) / size(parallel_axis::ep);
        auto const fitting_tp = room % size(parallel_axis::tp) == 0 ? size(parallel_axis::tp) : 1;
        expert_tp_ = order.expert_tp.value_or(layout_.expert_tp.value_or(fitting_tp));
        if (expert_tp_ < 1 || room % expert_tp_ != 0) {
            throw_layout("expert_tp " + std::to_string(expert_tp_) +
                         " x ep does not divide the ranks of a stage");
        }
    }

    [[nodiscard]] std::int64_t size(parallel_axis axis) const {
        return along(layout_, axis).value_or(1);
    }

    [[nodiscard]] rank_coordinates coordinates(std::int64_t rank) const {
        check("rank", rank, layout_.world_size.value_or(0));
        rank_coordinates place;
        for (auto const axis : axes_) {
            along(place, axis) = rank / stride(axis) % size(axis);
        }
        place.ep = index_in_stage(rank) / expert_tp_ % size(parallel_axis::ep);
        return place;
    }

    [[nodiscard]] std::int64_t rank(rank_coordinates const& place) const {
        std::int64_t sum = 0;
        for (auto const axis : axes_) {
            check(enum_name(axis).value_or(""), along(place, axis), size(axis));
            sum += along(place, axis) * stride(axis);
        }
        return sum;
    }

    /// The rank that is `steps` further along `axis`.
    [[nodiscard]] std::int64_t moved(std::int64_t rank, parallel_axis axis,
                                     std::int64_t steps) const {
        if (axis != parallel_axis::ep) {
            return rank + steps * stride(axis);
        }
        auto const below = stride(parallel_axis::pp);
        auto const stages = size(parallel_axis::pp);
        auto const index = index_in_stage(rank) + steps * expert_tp_;
        // This inverts `index_in_stage`, and keeps the rank's stage.
        return index % below + below * (rank / below % stages + stages * (index / below));
    }

private:
    static void check(std::string_view name, std::int64_t value, std::int64_t bound) {
        if (value < 0 || value >= bound) {
            throw error{error_code::invalid_argument,
                        std::string{name} + ' ' + std::to_string(value) + " is not from 0 to " +
                            std::to_string(bound - 1)};
        }
    }

    [[nodiscard]] std::int64_t stride(parallel_axis axis) const {
        std::int64_t product = 1;
        for (auto const* faster = axes_.data(); *faster != axis; ++faster) {
            product *= size(*faster);
        }
        return product;
    }

    /// The number that the rank would have if the pipeline axis were taken out of the order.
    [[nodiscard]] std::int64_t index_in_stage(std::int64_t rank) const {
        auto const below = stride(parallel_axis::pp);
        return rank % below + below * (rank / below / size(parallel_axis::pp));
    }

    parallel_layout layout_;
    std::array<parallel_axis, 4> axes_;
    std::int64_t expert_tp_ = 1;
};

} // namespace detail

RUNLENS_INLINE rank_coordinates coordinates_of(parallel_layout const& layout, std::int64_t rank,
                                               rank_order const& order) {
    return detail::rank_grid{layout, order}.coordinates(rank);
}

RUNLENS_INLINE std::int64_t rank_at(parallel_layout const& layout, rank_coordinates const& place,
                                    rank_order const& order) {
    return detail::rank_grid{layout, order}.rank(place);
}

RUNLENS_INLINE std::vector<std::int64_t> group_of(parallel_layout const& layout, std::int64_t rank,
                                                  parallel_axis axis, rank_order const& order) {
    detail::rank_grid const grid{layout, order};
    auto const place = grid.coordinates(rank);
    std::vector<std::int64_t> group;
    for (std::int64_t index = 0; index < grid.size(axis); ++index) {
        group.push_back(grid.moved(rank, axis, index - detail::along(place, axis)));
    }
    return group;
}

RUNLENS_INLINE rank_place place_of(parallel_layout const& layout, std::int64_t rank,
                                   rank_order const& order) {
    rank_place place{coordinates_of(layout, rank, order)};
    for (auto const& [axis, name] : enumerators<parallel_axis>) {
        place.groups[axis] = group_of(layout, rank, axis, order);
    }
    return place;
}

} // namespace runlens
