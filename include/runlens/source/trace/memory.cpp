// The bodies of pickles and memory snapshots.

#include <runlens/format/detail/pickle/pickle_document.ipp>
#include <runlens/format/detail/pickle/pickle_reader.ipp>
#include <runlens/memory/detail/explain_files.ipp>
#include <runlens/memory/explain_memory.ipp>
#include <runlens/memory/memory_options.ipp>
#include <runlens/memory/predict_fit.ipp>
