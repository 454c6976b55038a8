"""Building Geometry Nodes trees."""

from collections import Counter
from typing import Any

import bpy
from bpy.types import NodeSocket

COLUMN, ROW = 220, 240  # the spacing of nodes


class Graph:
    """A modifier's tree, in which each node stands to the right of those that feed it."""

    def __init__(self, name: str) -> None:
        self.tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
        self.tree.is_modifier = True
        for side in ("INPUT", "OUTPUT"):
            self.tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        self._columns: dict[str, int] = {}
        self._heights: Counter[int] = Counter()
        [self.geometry, *_] = self.node("NodeGroupInput")

    def node(self, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> Any:
        """Returns its outputs. Each of `inputs` is a socket, a list of sockets or a value."""
        node, column = self.tree.nodes.new(kind), 0
        for name, value in settings.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            for source in value if isinstance(value, list) else [value]:
                if isinstance(source, NodeSocket):
                    self.tree.links.new(source, node.inputs[key])
                    column = max(column, self._columns[source.node.name] + 1)
                else:
                    node.inputs[key].default_value = source
        node.location, node.select = (COLUMN * column, -ROW * self._heights[column]), False
        self._columns[node.name] = column
        self._heights[column] += 1
        return node.outputs

    def setting(self, name: str, kind: str, default: Any, **limits: Any) -> NodeSocket:
        """One that shows on the modifier."""
        socket = self.tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
        for key, value in (limits | {"default_value": default}).items():
            setattr(socket, key, value)
        return self.geometry.node.outputs[name]

    def math(self, operation: str, *values: Any) -> NodeSocket:
        return self.node("ShaderNodeMath", dict(enumerate(values)), operation=operation)[0]

    def integer_math(self, operation: str, *values: Any) -> NodeSocket:
        return self.node("FunctionNodeIntegerMath", dict(enumerate(values)), operation=operation)[0]

    def vector_math(self, operation: str, *values: Any) -> NodeSocket:
        inputs = dict(zip((0, 3) if operation == "SCALE" else (0, 1, 2), values, strict=False))
        return self.node("ShaderNodeVectorMath", inputs, operation=operation)[int(operation == "LENGTH")]

    def attribute(self, name: str, data_type: str) -> NodeSocket:
        return self.node("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=data_type)["Attribute"]

    def sample(self, geometry: NodeSocket, name: str, index: NodeSocket, data_type: str = "FLOAT_VECTOR") -> NodeSocket:
        """An attribute of one of its points."""
        inputs = {"Geometry": geometry, "Value": self.attribute(name, data_type), "Index": index}
        return self.node("GeometryNodeSampleIndex", inputs, data_type=data_type, domain="POINT")[0]

    def place_in(self, frames: range) -> tuple[NodeSocket, NodeSocket, NodeSocket]:
        """The scene's time as an index into the frames; its whole part, short of the last frame; and the rest."""
        now = self.math("SUBTRACT", self.node("GeometryNodeInputSceneTime")["Frame"], frames.start)
        now = self.math("MINIMUM", self.math("MAXIMUM", now, 0), len(frames) - 1)
        before = self.math("MINIMUM", self.math("FLOOR", now), len(frames) - 2)
        return now, before, self.math("SUBTRACT", now, before)

    def has_reached(self, frame: int) -> NodeSocket:
        """True from half a frame before it, so that its motion blur does not straddle the change."""
        return self.math("GREATER_THAN", self.node("GeometryNodeInputSceneTime")["Frame"], frame - 0.5)

    def finish(self, geometry: NodeSocket) -> Any:
        self.node("NodeGroupOutput", {0: geometry})
        return self.tree


def blocks_in(tree: bpy.types.NodeTree, socket_name: str) -> list[Any]:
    """The objects or collections that its nodes are given."""
    sockets = (node.inputs.get(socket_name) for node in tree.nodes)
    return [socket.default_value for socket in sockets if socket and socket.default_value]
