"""Widgets for pages that have no Python: every setting is drawn beforehand, and kept."""
