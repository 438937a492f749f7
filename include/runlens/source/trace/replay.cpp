// The bodies of predictions, the critical path and advice.

#include <runlens/replay/advise.ipp>
#include <runlens/replay/change.ipp>
#include <runlens/replay/critical_path.ipp>
#include <runlens/replay/detail/apply_changes.ipp>
#include <runlens/replay/detail/step_times.ipp>
#include <runlens/replay/detail/walk_path.ipp>
#include <runlens/replay/predict.ipp>
