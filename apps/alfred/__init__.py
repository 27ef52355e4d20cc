"""Lesson 09's agent as a program. A test holds the two to the same behaviour."""
