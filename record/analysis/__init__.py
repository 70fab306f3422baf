"""What follows from a whole record: links, dependencies, challenges, staleness and history."""
