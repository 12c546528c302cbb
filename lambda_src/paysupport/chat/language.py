"""Which language a request is answered in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from msgspec import structs

from paysupport.chat.lease import Question
from paysupport.chat.session import Session
from paysupport.languages import language_of
from paysupport.store.cases import Cases
from paysupport.wording.catalogue import in_use, using


@contextmanager
def speaking(session: Session, *wanted: str) -> Iterator[Session]:
    """In the first of those languages that the bank serves, or else the browser's."""
    catalogue = next((session.catalogues[each] for each in wanted if each in session.catalogues), in_use())
    with using(catalogue):
        yield replace(session, origin=structs.replace(session.origin, wording_version=catalogue.version))


def languages_of(question: Question) -> list[str]:
    """The one that was asked for, and then the one that was typed. A button's label was not typed."""
    requested = (question.language or "").lower().replace("_", "-").partition("-")[0]
    return [each for each in (requested, not question.lookup and language_of(question.message)) if each]


def language_of_conversation(session: Session, conversation_id: str | None) -> str:
    has_a_choice = len(session.catalogues) > 1
    thread = session.conversations.thread(conversation_id) if conversation_id and has_a_choice else None
    return thread.conversation.language if thread else ""


def language_of_proposal(session: Session, action_id: str) -> str:
    has_a_choice = len(session.catalogues) > 1
    proposal = Cases(session.db).proposal(session.customer.sub, action_id) if has_a_choice else None
    return language_of_conversation(session, proposal.conversation_id if proposal else None)
