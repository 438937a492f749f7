// The bodies of flight-recorder dumps.

#include <runlens/hang/detail/diagnose_files.ipp>
#include <runlens/hang/diagnose_hang.ipp>
