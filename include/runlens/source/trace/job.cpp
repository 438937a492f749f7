// The bodies of the summary of a job.

#include <runlens/job/collectives/detail/log_collectives.ipp>
#include <runlens/job/detail/chosen_files.ipp>
#include <runlens/job/detail/rank_digest.ipp>
#include <runlens/job/detail/rank_notes.ipp>
#include <runlens/job/detail/read_files.ipp>
#include <runlens/job/detail/trace_files.ipp>
#include <runlens/job/for_each_rank.ipp>
#include <runlens/job/job_traces.ipp>
#include <runlens/job/locate_stragglers.ipp>
#include <runlens/job/map_traces.ipp>
#include <runlens/job/rank.ipp>
#include <runlens/job/summarize_traces.ipp>
