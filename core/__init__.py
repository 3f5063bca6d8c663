"""Fitscope's mathematics and table reading. Import the module you need: `from core import knn`."""
