"""Ten years of a household's papers, generated from a seed, with questions and their answers.

Every person, firm and figure in it is invented. The lessons' recordings depend on the
exact text, so a test pins it.
"""

from apps.archive.assemble import generate
from apps.archive.records import Archive, Paper, Question

__all__ = ["Archive", "Paper", "Question", "generate"]
