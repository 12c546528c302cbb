"""All that a customer is told: the catalogue of messages, the facts made from it, and a reply's blocks."""
