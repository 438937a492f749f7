// The bodies of the record of a run's folder.

#include <runlens/run/explain_hang.ipp>
#include <runlens/run/explore_run.ipp>
#include <runlens/run/record/detail/assemble_record.ipp>
#include <runlens/run/record_run.ipp>
