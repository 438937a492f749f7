// The bodies of the readers and the writer of trace files.

#include <runlens/job/export/export_aligned.ipp>
#include <runlens/job/export/export_trace.ipp>
#include <runlens/trace/readers/detail/chrome/chrome_reader.ipp>
#include <runlens/trace/readers/detail/rocprof/rocprof_csv.ipp>
#include <runlens/trace/readers/detail/rocprof/rocprof_json.ipp>
#include <runlens/trace/readers/detail/xplane/xplane_reader.ipp>
