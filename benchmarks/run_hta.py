"""run_hta.py FOLDER [--whole]: four breakdowns by Holistic Trace Analysis. It prints the first.

HTA drops the last step, and kernels with no launch. It has no setting to keep both, so `--whole`
takes that filter out.
"""

import sys

from hta.common.trace import Trace
from hta.trace_analysis import TraceAnalysis

if "--whole" in sys.argv:
    Trace._filter_irrelevant_gpu_kernels = lambda *_arguments, **_options: None

analysis = TraceAnalysis(trace_dir=sys.argv[1])
temporal = analysis.get_temporal_breakdown(visualize=False)
analysis.get_gpu_kernel_breakdown(visualize=False)
analysis.get_comm_comp_overlap(visualize=False)
analysis.get_idle_time_breakdown(ranks=sorted(analysis.t.traces), visualize=False)
print(temporal.iloc[0].to_json())
