"""The benchmark: clfilter beside a plain copy and its peers. See docs/performance.md."""
