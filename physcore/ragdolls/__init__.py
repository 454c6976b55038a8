"""Characters and bone chains, as bodies and joints that are fitted to a skeleton."""

from .bone import Bone
from .limbs import Limb
from .ragdoll import Ragdoll

__all__ = ["Bone", "Limb", "Ragdoll"]
