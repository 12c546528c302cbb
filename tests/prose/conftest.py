import pytest


@pytest.fixture
def empty_bank(empty_bank):
    """Every bank in this folder lets the model write its answers."""
    empty_bank.configure(answers="prose")
    return empty_bank
