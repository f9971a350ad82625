"""Markdown and LaTeX as HTML that is safe, and that needs no script and no network."""
