"""The example workflows in Python, and their sample data."""
