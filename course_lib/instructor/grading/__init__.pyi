from .results import load_results as load_results
from .run import grade as grade
