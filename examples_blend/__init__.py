"""Example .blend files, each written by the script of the same name: python -m examples_blend.NAME"""
