import pytest


@pytest.fixture
def no_waiting(monkeypatch):
    """For a `QuickBank`, whose calls never block: no thread for each call, and no pause before a retry."""
    monkeypatch.setattr("paysupport.aws._finished_within", lambda seconds, operation: operation())
    monkeypatch.setattr("paysupport.aws.back_off", lambda attempt, deadline: None)
