"""The catalogue, written out for compliance to approve and for a bank to edit."""
