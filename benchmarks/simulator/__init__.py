"""The simulators that are written in Python: memory snapshots and flight-recorder dumps."""
