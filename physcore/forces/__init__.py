"""Force fields and areas."""
