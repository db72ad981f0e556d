"""GameNet measured beside its peers. Run `python -m bench --help`; docs/benchmark.md has the method."""
