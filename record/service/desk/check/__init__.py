"""The Check screen: what waits for a person, the card for each, and the answers to a card."""
