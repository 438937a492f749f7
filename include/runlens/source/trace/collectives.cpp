// The bodies of the comparison of ranks.

#include <runlens/core/detail/distributions.ipp>
#include <runlens/job/caveat.ipp>
#include <runlens/job/collectives/detail/clock_offsets.ipp>
#include <runlens/job/collectives/detail/collective_matching.ipp>
#include <runlens/job/collectives/match_collectives.ipp>
#include <runlens/job/detail/compare_ranks.ipp>
#include <runlens/job/detail/findings.ipp>
#include <runlens/job/detail/rank_roster.ipp>
#include <runlens/job/selection.ipp>
