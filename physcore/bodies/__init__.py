"""Handles to rigid bodies: making, editing and animating them."""
