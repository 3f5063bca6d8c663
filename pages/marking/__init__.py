"""Homework: its questions, a class's answers, the marks and each student's data."""
