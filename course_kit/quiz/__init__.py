"""A quiz on paper. A lesson takes part by defining `QUIZ`, and `printing` makes the pages."""

from .problem import Blank, Grid, QuizProblem, Scatter, Shape

__all__ = ["Blank", "Grid", "QuizProblem", "Scatter", "Shape"]
