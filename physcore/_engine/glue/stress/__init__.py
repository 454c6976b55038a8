"""The loads on bonds, from Kawai's rigid-body spring model: rigid pieces, joined by layers of springs."""
