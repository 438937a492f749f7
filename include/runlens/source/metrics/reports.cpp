// The bodies of comparisons, and the text and pages of records.

#include <runlens/report/diff_text.ipp>
#include <runlens/report/html.ipp>
#include <runlens/report/record_text.ipp>
#include <runlens/report/text/metrics_tables.ipp>
#include <runlens/report/timeline/detail/build_timeline.ipp>
#include <runlens/report/trend_text.ipp>
#include <runlens/run/compare/gate.ipp>
#include <runlens/run/diff_runs.ipp>
#include <runlens/run/follow_runs.ipp>
