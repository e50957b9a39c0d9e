"""The kill test: `python -m benchmarks.faults --help`."""
