"""Blender scene -> World."""
