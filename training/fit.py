"""Fits the heads."""

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from paysupport_cli.sandbox.embedded.encoder import Encoded, Encoder, Vectors, unit
from paysupport_cli.sandbox.embedded.heads import (
    PLAIN_WORD,
    Head,
    Heads,
    Name,
    WordRouter,
    gist,
    in_context,
    wording_of,
)
from paysupport_cli.sandbox.embedded.terms import terms_in
from paysupport_cli.sandbox.embedded.tools import PARAMETERS
from training.examples import SEED, Example

# The inverse of the regularisation's strength.
ROUTER_C = 20
TAGGER_C = 30
WORDS_C = 20

FEWEST_USES = 5  # of a term
LANDMARKS = 600


def fit(examples: list[Example], encoder: Encoder) -> Heads:
    tagger = fit_tagger(examples, encoder)
    router, landmarks = fit_router(examples, encoder, tagger), fit_landmarks(examples, encoder, tagger)
    return Heads(router, tagger, landmarks, fit_word_router(examples))


def fit_word_router(examples: list[Example]) -> WordRouter:
    routed, counter = (
        [each for each in examples if each.route],
        CountVectorizer(analyzer=terms_in, min_df=FEWEST_USES),
    )
    fitted = LogisticRegression(C=WORDS_C, max_iter=300).fit(
        normalize(counter.fit_transform([each.text for each in routed])),
        [str(each.route).partition(":")[0] for each in routed],
        [each.weight for each in routed],
    )
    return WordRouter(dict(counter.vocabulary_), _head(fitted.classes_.tolist(), fitted))


def fit_landmarks(examples: list[Example], encoder: Encoder, tagger: Head) -> Vectors:
    in_scope = (each for each in examples if str(each.route).partition(":")[0] in PARAMETERS)
    wordings = np.array([wording_of(gist(encoder.encode(each.text), tagger)) for each in in_scope])
    return unit(MiniBatchKMeans(LANDMARKS, random_state=SEED, n_init=1).fit(wordings).cluster_centers_)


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
