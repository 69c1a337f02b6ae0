"""Measurements that docs/benchmarks.md reports. Run each as `python -m benchmarks.NAME`."""
