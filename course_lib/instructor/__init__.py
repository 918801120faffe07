"""Building the lessons and grading a class."""
