// The bodies of the analyses of one rank.

#include <runlens/analysis/attribution.ipp>
#include <runlens/analysis/breakdown.ipp>
#include <runlens/analysis/categories.ipp>
#include <runlens/analysis/copies.ipp>
#include <runlens/analysis/counters.ipp>
#include <runlens/analysis/coverage.ipp>
#include <runlens/analysis/detail/cut_steps.ipp>
#include <runlens/analysis/detail/gap_causes.ipp>
#include <runlens/analysis/detail/host_timeline.ipp>
#include <runlens/analysis/detail/interpreted_trace.ipp>
#include <runlens/analysis/detail/scope_filter.ipp>
#include <runlens/analysis/detail/step_index.ipp>
#include <runlens/analysis/efficiency.ipp>
#include <runlens/analysis/event_rows.ipp>
#include <runlens/analysis/host_time.ipp>
#include <runlens/analysis/idle_ledger.ipp>
#include <runlens/analysis/kernels.ipp>
#include <runlens/analysis/launches.ipp>
#include <runlens/analysis/phases.ipp>
#include <runlens/analysis/sequences.ipp>
#include <runlens/analysis/source_lines.ipp>
#include <runlens/analysis/steps.ipp>
#include <runlens/analysis/time_sinks.ipp>
#include <runlens/analysis/timeline.ipp>
#include <runlens/analysis/trace_context.ipp>
