"""Choosing how many substeps each island takes."""
