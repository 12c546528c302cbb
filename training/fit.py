"""Fits the two heads."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from paysupport_cli.sandbox.embedded.encoder import Encoded, Encoder
from paysupport_cli.sandbox.embedded.heads import PLAIN_WORD, Head, Heads, Name, gist, in_context
from training.examples import Example

# The inverse of the regularisation's strength.
ROUTER_C = 20
TAGGER_C = 30


def fit(examples: list[Example], encoder: Encoder) -> Heads:
    tagger = fit_tagger(examples, encoder)
    return Heads(fit_router(examples, encoder, tagger), tagger)


def fit_router(examples: list[Example], encoder: Encoder, tagger: Head) -> Head:
    """A class for each intent: one straight boundary cannot enclose a route as varied as "out of scope"."""
    examples = [example for example in examples if example.route]
    gists = np.array([gist(encoder.encode(example.text), tagger) for example in examples])
    fitted = LogisticRegression(C=ROUTER_C, max_iter=300).fit(
        gists, [example.intent for example in examples], [example.weight for example in examples]
    )
    route_of = {example.intent: str(example.route) for example in examples}
    return _head([route_of[intent] for intent in fitted.classes_], fitted)


def fit_tagger(examples: list[Example], encoder: Encoder) -> Head:
    features, tags = [], []
    for example in examples:
        if example.names is not None:
            encoded = encoder.encode(example.text)
            features.append(in_context(encoded))
            tags += _tags(encoded, example.names)
    fitted = LogisticRegression(C=TAGGER_C, max_iter=300).fit(np.vstack(features), tags)
    return _head(fitted.classes_.tolist(), fitted)


def _tags(text: Encoded, names: tuple[Name, ...]) -> list[str]:
    return [
        next((name.kind for name in names if name.start <= word.start() < name.end), PLAIN_WORD)
        for word in text.words
    ]


def _head(labels: list[str], fitted: LogisticRegression) -> Head:
    return Head(labels, np.vstack([fitted.coef_.T, fitted.intercept_]).astype(np.float32))
