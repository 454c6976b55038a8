"""The loads on bonds, from a network of springs between rigid pieces (Kawai)."""
