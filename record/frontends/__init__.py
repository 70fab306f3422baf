"""The ways in. Each turns its calls into requests to the service, and decides nothing."""
