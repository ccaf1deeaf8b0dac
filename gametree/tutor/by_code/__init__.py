"""Tests a student's function on small cases, and recognises its mistake."""
