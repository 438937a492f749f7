// The bodies of the text of a job's results.

#include <runlens/report/advice_text.ipp>
#include <runlens/report/hang_text.ipp>
#include <runlens/report/memory_text.ipp>
#include <runlens/report/presentation.ipp>
#include <runlens/report/replay_text.ipp>
#include <runlens/report/text/trace_tables.ipp>
#include <runlens/report/trace_text.ipp>
#include <runlens/report/verbosity.ipp>
