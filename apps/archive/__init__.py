"""Ten years of a household's papers, generated from a seed, with questions and their answers.

Every person, firm and figure in it is invented. The recordings of several lessons depend on the
exact text, so a test pins it.
"""

from apps.archive.assemble import generate
from apps.archive.records import Archive, Fact, Inquiry, Paper, Question

__all__ = ["Archive", "Fact", "Inquiry", "Paper", "Question", "generate"]
