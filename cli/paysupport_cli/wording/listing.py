"""Everything that the assistant can say."""

from msgspec import Struct

from paysupport.chat.catalogue import load_catalogue
from paysupport.settings import Settings
from paysupport.tools.policy import policy_index
from paysupport.wording.catalogue import LANGUAGE, all_messages, using
from paysupport.wording.overrides import standard_catalogue
from paysupport_cli.wording.examples import Examples


class Form(Struct, frozen=True, kw_only=True):
    number: str  # "singular" or "plural" in a message that has both, and otherwise empty
    text: str
    standard: str  # the same as `text`, unless the bank overrides it
    example: str


class Message(Struct, frozen=True, kw_only=True):
    id: str
    overridden: bool
    forms: list[Form]


class Policy(Struct, frozen=True, kw_only=True):
    title: str
    heading: str
    text: str


class Listing(Struct, frozen=True, kw_only=True):
    wording_version: str
    language: str
    messages: list[Message]
    policies: list[Policy]

    @property
    def overridden(self) -> list[Message]:
        return [message for message in self.messages if message.overridden]


def list_wording(settings: Settings, language: str = LANGUAGE) -> Listing:
    catalogue = load_catalogue(settings.wording_folder, language)
    standard_wording = standard_catalogue(language)
    examples, messages = Examples(all_messages(), settings), []
    with using(catalogue):
        for id, message in examples.messages.items():
            texts, standards = catalogue.forms(message), standard_wording.forms(message)
            numbers = ("",) if len(texts) == 1 else ("singular", "plural")
            forms = [
                Form(number=number, text=text, standard=standard, example=example)
                for number, text, standard, example in zip(
                    numbers, texts, standards, examples.of(message), strict=True
                )
            ]
            messages.append(Message(id=id, overridden=texts != standards, forms=forms))
        passages = policy_index(settings.policy_folder).passages
    return Listing(
        wording_version=catalogue.version,
        language=language,
        messages=messages,
        policies=[Policy(title=p.title, heading=p.heading, text=p.text) for p in passages],
    )
