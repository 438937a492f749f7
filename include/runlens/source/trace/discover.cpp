// The bodies that say what a file is.

#include <runlens/discover/detail/find_files.ipp>
#include <runlens/discover/detail/identify.ipp>
#include <runlens/discover/path_content.ipp>
