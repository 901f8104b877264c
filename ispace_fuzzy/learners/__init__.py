"""The source papers' other classifiers, each with scikit-learn's fit, predict and score.

They are a library, and the yardsticks of `ispace compare`. None is in the live path.
"""

from ispace_fuzzy.learners.kernels import PotentialFunctions, Rbf
from ispace_fuzzy.learners.links import FunctionalLink
from ispace_fuzzy.learners.mlp import Mlp
from ispace_fuzzy.learners.sfam import Sfam

__all__ = ["FunctionalLink", "Mlp", "PotentialFunctions", "Rbf", "Sfam"]
