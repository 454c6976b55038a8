"""What the formats share: archives, TOML, arrays and safe writing."""
