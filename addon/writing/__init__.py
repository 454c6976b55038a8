"""Recording -> keyframes, and the way back."""
