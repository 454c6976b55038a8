"""What acts on bodies from outside: gravity, force fields and areas."""
