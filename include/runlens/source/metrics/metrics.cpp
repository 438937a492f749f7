// The bodies of the readers of metric logs.

#include <runlens/metrics/collect_metrics.ipp>
#include <runlens/metrics/detail/resumed_logs.ipp>
#include <runlens/metrics/profile_metrics.ipp>
#include <runlens/metrics/readers/detail/log_decoders.ipp>
#include <runlens/metrics/readers/detail/source_reader.ipp>
