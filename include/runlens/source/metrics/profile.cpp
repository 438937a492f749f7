// The bodies of what a record keeps of traces.

#include <runlens/run/record/detail/read_profile.ipp>
