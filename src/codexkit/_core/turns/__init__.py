"""What a turn is on every route."""
