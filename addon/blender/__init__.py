"""Small tools over bpy: actions, attributes, nodes, custom properties and files."""
