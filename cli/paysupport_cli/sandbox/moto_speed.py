"""Makes moto cheap without changing its answers. tests/sandbox/test_dynamodb.py compares the two."""

import json
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any

import msgspec
from moto.cognitoidp import models as cognito
from moto.dynamodb import models, responses
from moto.dynamodb.comparisons import ConditionExpressionParser
from moto.dynamodb.parsing.ast_nodes import DepthFirstTraverser, Node  # type: ignore[attr-defined]
from moto.dynamodb.parsing.expressions import UpdateExpressionParser  # type: ignore[attr-defined]

from paysupport_cli.sandbox.plain_table import PlainTable


@cache
def speed_up_moto() -> None:
    share_items_between_table_copies()
    _parse_each_condition_once()
    _parse_each_update_once()
    _read_the_signing_key_once()


def share_items_between_table_copies() -> None:
    """A `PlainTable` needs no copy, and its items need no converting before they are sent."""
    vars(models)["Table"] = PlainTable
    vars(responses)["dynamo_to_dict"] = lambda reply: msgspec.to_builtins(
        reply, enc_hook=lambda value: value.to_json()
    )


def _parse_each_condition_once() -> None:
    """moto parses it three times for each write of a transaction."""
    parse: Any = ConditionExpressionParser.parse

    @lru_cache(256)
    def parsed(text: bytes) -> tuple[Any, Any]:
        parser = ConditionExpressionParser(*msgspec.json.decode(text))
        return parse(parser), parser

    def recall(parser: Any) -> Any:
        if not (expression := parser.condition_expression):
            return parse(parser)
        values = {n: v for n, v in (parser.expression_attribute_values or {}).items() if n in expression}
        condition, first = parsed(
            msgspec.json.encode([expression, parser.expression_attribute_names, values])
        )
        parser.expr_attr_names_found += first.expr_attr_names_found
        parser.expr_attr_values_found += first.expr_attr_values_found
        return condition

    ConditionExpressionParser.parse = recall  # type: ignore[method-assign, assignment]


def _parse_each_update_once() -> None:
    """Ten validators then walk a copy of its tree, asking at each node which kinds of node they want."""

    def copy_tree(node: Any, parent: Any = None) -> Any:
        if not hasattr(node, "children"):
            return node
        copy = object.__new__(type(node))
        children = node.children and [copy_tree(child, copy) for child in node.children]
        vars(copy).update(vars(node), parent=parent, children=children)
        return copy

    def traverse(validator: Any, root: Any) -> Any:
        wanted = set(validator.nodes_to_be_processed())

        def visit(node: Any, place: int) -> Any:
            parent = node.parent
            for number, child in enumerate(node.children or ()):
                validator.pre_processing_of_child(node, number)
                if Node in type(child).__mro__:
                    visit(child, number)
            if not wanted.isdisjoint(type(node).__mro__):
                node = validator.process(node)
                node.parent = parent
                if parent:
                    parent.children[place] = node
            return node

        return visit(root, -1)

    UpdateExpressionParser.make = lru_cache(256)(UpdateExpressionParser.make)
    Node.__deepcopy__ = lambda node, _: copy_tree(node)
    DepthFirstTraverser.traverse = traverse


def _read_the_signing_key_once() -> None:
    """Every pool has the same one, whose primes take a quarter of a second to work out."""
    import_key: Any = vars(cognito)["jwk"].RSAKey.import_key
    read = cache(lambda text: import_key(json.loads(text)))
    keys = SimpleNamespace(import_key=lambda key: read(json.dumps(key)))
    vars(cognito)["jwk"] = SimpleNamespace(RSAKey=keys)
