"""Example .blend files, each written by the script of the same name: python -m examples_blend.NAME"""

NAMES = ("brick_tower", "dominoes", "wrecking_ball", "newtons_cradle", "marble_run", "car", "ragdoll", "coin_jar")
