"""The classes that make up a fitted model and a piece of work, which are all that a shard's files may hold."""

from methylfill.filling.boost.age_correction import AgeCorrection
from methylfill.filling.boost.cohort_features import CohortFeatures
from methylfill.filling.boost.corrector import Corrector
from methylfill.filling.boost.correlated import CorrelatedCpgs
from methylfill.filling.boost.covariance import Precision
from methylfill.filling.boost.estimators import BlockEstimator, PatternRegression, SporadicEstimator
from methylfill.filling.boost.gaussian import Gaussian
from methylfill.filling.boost.mixture import Mixture
from methylfill.filling.boost.model import Model, RouteModel
from methylfill.filling.boost.replicates import Replicates
from methylfill.filling.boost.ridge import Ridge
from methylfill.filling.boost.routing import Router
from methylfill.filling.boost.single_sample import SingleSampleEstimator
from methylfill.filling.boost.tiles import Piece, Tile
from methylfill.filling.network import Network

STORED_CLASSES = (
    *(Piece, Tile, Model, RouteModel, Router, Corrector, Network, AgeCorrection),
    *(SingleSampleEstimator, SporadicEstimator, BlockEstimator, PatternRegression),
    *(Gaussian, Mixture, Precision, Replicates, Ridge, CohortFeatures, CorrelatedCpgs),
)
