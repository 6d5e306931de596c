"""The classes that make up a fitted model and a piece of work, which are all that a shard's files may hold."""

from methylfill.filling.boost.ageing import Ageing
from methylfill.filling.boost.alone import Alone
from methylfill.filling.boost.cohort_features import Experience
from methylfill.filling.boost.corrector import Corrector
from methylfill.filling.boost.gaussian import Gaussian
from methylfill.filling.boost.lookalikes import Lookalikes
from methylfill.filling.boost.model import Model, Part
from methylfill.filling.boost.network import Network
from methylfill.filling.boost.ridge import Ridge
from methylfill.filling.boost.routing import Router
from methylfill.filling.boost.tiles import Piece, Tile
from methylfill.filling.boost.variants import Blocked, Pattern, Scattered

STORED_CLASSES = (
    *(Piece, Tile, Model, Part, Router, Corrector, Network, Ageing),
    *(Alone, Scattered, Gaussian, Blocked, Pattern, Ridge, Experience, Lookalikes),
)
