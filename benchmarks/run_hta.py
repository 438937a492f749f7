"""run_hta.py FOLDER: four breakdowns by Holistic Trace Analysis. It prints the first."""

import sys

from hta.trace_analysis import TraceAnalysis

analysis = TraceAnalysis(trace_dir=sys.argv[1])
temporal = analysis.get_temporal_breakdown(visualize=False)
analysis.get_gpu_kernel_breakdown(visualize=False)
analysis.get_comm_comp_overlap(visualize=False)
analysis.get_idle_time_breakdown(ranks=sorted(analysis.t.traces), visualize=False)
print(temporal.iloc[0].to_json())
