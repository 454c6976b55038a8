"""Every table of a world, and the layout of its rows.

SI units. Rows of bodies and colliders are in the order in which they were added, which `compaction.py` keeps.
Pairs and manifolds live in pools, and no result depends on which slot one gets.
"""

# ruff: noqa: F403
from .bodies import *
from .bvh import *
from .contacts import *
from .forces import *
from .glue import *
from .gpu import *
from .joints import *
from .passes import *
from .self_collision import *
from .shapes import *
from .soft import *
from .solver import *
from .substeps import *
from .systems import *
from .world import *
