"""Small tools over bpy: actions, attributes, nodes, objects, custom properties and files."""
