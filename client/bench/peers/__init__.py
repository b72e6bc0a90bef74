"""Other libraries doing the same work. Each runs in a process of its own, and only there is its module imported."""
