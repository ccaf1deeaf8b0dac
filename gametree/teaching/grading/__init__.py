"""Assignments: handing them out, grading them, and playing a class's tournament."""
