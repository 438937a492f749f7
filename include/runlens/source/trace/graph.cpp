// The bodies of the graph of a job.

#include <runlens/replay/detail/job_replay.ipp>
#include <runlens/replay/replay_graph.ipp>
