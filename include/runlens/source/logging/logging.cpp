// The bodies of the metric log and timed scopes.

#include <runlens/logging/metric_log.ipp>
#include <runlens/logging/scope_log.ipp>
