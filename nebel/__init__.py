"""Nebel, a never-ending learner of bilingual lexicons."""
