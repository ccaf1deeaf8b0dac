"""Exam papers to print, with their keys."""
