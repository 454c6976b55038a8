"""What makes things happen on cue: emitters, triggers and blasts."""
