// The bodies of the event store, kernel names and the reading of one trace.

#include <runlens/io/decoded_source.ipp>
#include <runlens/trace/detail/decoded_traces.ipp>
#include <runlens/trace/detail/kernel_label.ipp>
#include <runlens/trace/detail/trace_log.ipp>
#include <runlens/trace/kernel_category.ipp>
#include <runlens/trace/kernel_type.ipp>
#include <runlens/trace/listed_devices.ipp>
#include <runlens/trace/number_format.ipp>
#include <runlens/trace/read_trace.ipp>
#include <runlens/trace/readers/all_readers.ipp>
#include <runlens/trace/readers/detail/spellings/interpret_events.ipp>
#include <runlens/trace/short_name.ipp>
#include <runlens/trace/trace.ipp>
#include <runlens/trace/trace_builder.ipp>
#include <runlens/trace/trace_reader.ipp>
