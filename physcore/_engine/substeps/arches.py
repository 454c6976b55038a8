"""Arches and vaults, whose stones bear many times their weight on slanting faces. E and τ are as in `choose.py`."""

from __future__ import annotations

from ..graph.cracks import fading_overlap
from ..runtime.decorators import inline
from ..state import BodyNode, StackLoad, State

ARCH_SAG = 8.0  # τ that an arch may sink by
NEW_THRUST = 20.0  # weights that a stone is taken to bear, until that has been measured
MAX_THRUST = 64.0  # more comes from a blow


@inline
def add_side_contact(load: StackLoad, sag: float, is_face: bool, is_loaded: bool) -> None:
    load.side_contacts, load.side_faces = load.side_contacts + is_loaded, load.side_faces + is_face
    if is_face & is_loaded:
        load.thrust_faces, load.thrust_sag = load.thrust_faces + 1, min(load.thrust_sag, sag)


@inline
def arch_error_ratio(state: State, node: BodyNode, load: StackLoad) -> float:
    """For a fitted body that only such faces hold: E = its sinking / (ARCH_SAG τ).

    Its weight's work is stored in its contacts (Clapeyron), so under n weights it sinks by n² times its own sag.
    """
    is_new = node.placed_until >= state.step
    if not (node.is_fitted and node.weight_error_ratio > 0.0 and load.stiffness == 0.0):
        return 0.0
    if load.thrust_faces >= max(load.side_contacts, load.holders, 2):
        thrust = min(load.thrust_sag / (state.tuning.sag * node.weight_error_ratio), MAX_THRUST)
    else:
        thrust = NEW_THRUST if is_new else 0.0
    return node.weight_error_ratio * thrust**2 / ARCH_SAG


@inline
def note_fit(state: State, index: int) -> None:
    """Bodies that fall between two faces in a heap soon touch others, and are no arch. Nor is fresh rubble."""
    node = state.body_nodes[index]
    is_placed = node.placed_until >= state.step and fading_overlap(state, index, index) == 0.0
    node.is_fitted = state.stack_loads[index].side_faces > 1 and (node.is_fitted or is_placed)
