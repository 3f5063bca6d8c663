"""Lessons: read from Markdown and written to it, and the page on which they are made and presented."""
