// The bodies of stored records.

#include <runlens/run/record/detail/as_stored.ipp>
#include <runlens/run/record_file.ipp>
