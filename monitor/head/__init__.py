"""The shipped head. Its card is CARD.md."""
