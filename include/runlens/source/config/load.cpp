// The bodies of the config parsers.

#include <runlens/config/detail/read_arguments.ipp>
#include <runlens/config/load.ipp>
