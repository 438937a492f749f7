// The bodies of what a record and its timeline keep of traces.

#include <runlens/run/record/detail/read_profile.ipp>
#include <runlens/run/record/detail/timeline/build_timeline.ipp>
