"""What a run gives back: events, statistics, reports and recordings."""
