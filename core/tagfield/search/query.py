"""Query text to a tree. Every term remembers where it stood, so that an error can point at it."""

import operator
import re
from dataclasses import dataclass
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput

from tagfield.errors import TagfieldError

MAX_LENGTH = 4000
MAX_DEPTH = 50

STATES = ("untagged", "confirmed", "suggested", "rejected", "done", "bulk", "held-out")
SPLITS = ("train", "validation", "test", "none")
TEXT_FIELDS = ("camera", "lens", "title", "caption")
FACTS = ("date", "place", "rating", *TEXT_FIELDS)
FACT_FIELDS = ("date", "rating", "has", *TEXT_FIELDS)
FACT_ORDERS = ("date", "rating", *TEXT_FIELDS)
ORDERS = ("name", *FACT_ORDERS, "occasion", "probability", "uncertainty", "similarity")
KEYWORD_FIELDS = ("confirmed", "suggested", "rejected")
_LIKENESS_FIELDS = ("like", "about", "near", "occasion")
_NAME_FIELDS = ("folder", "name", "by")
FIELDS = ("is", *KEYWORD_FIELDS, *_NAME_FIELDS, *_LIKENESS_FIELDS, *FACT_FIELDS, "split", "sort")
COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}

_GRAMMAR = r"""
    ?any: all (_OR all)*
    ?all: one (_AND? one)*
    ?one: _NOT one -> negated
        | "(" any ")"
        | FIELD? (WORD | PHRASE) (COMPARISON WORD)? -> term
    _OR.2: /or(?![^\s()"])/i
    _AND.2: /and(?![^\s()"])/i
    _NOT.2: /not(?![^\s()"])/i | "-"
    FIELD.2: /(FIELDS):/i
    COMPARISON: /[<>]=?/
    PHRASE: /["“]([^"”\\]|\\.)*["”]/s
    WORD: /[^\s()"“<>]+/
    %ignore /\s+/
""".replace("FIELDS", "|".join(FIELDS))
_PLAIN = re.compile(r'(?!(or|and|not)$)[^\s()"“<>:-][^\s()"“<>:]*', re.IGNORECASE)
_WHOLE = re.compile(r"-?\d+([-/]\S*)?")
"""Stars or a date. With a fraction or a per cent sign, `rating` and `date` are keywords."""


class QueryError(TagfieldError):
    def __init__(self, problem: str, position: int, length: int = 1) -> None:
        super().__init__(f"{problem} (at character {position + 1})")
        self.problem, self.position, self.length = problem, position, length


@dataclass(frozen=True)
class Condition:
    field: str
    """Empty for a keyword."""
    value: str
    position: int
    length: int
    comparison: str = ""
    limit: float = 0.0
    """A probability, or after `near:` a distance in kilometres."""

    def error(self, problem: str) -> QueryError:
        return QueryError(problem, self.position, self.length)


@dataclass(frozen=True)
class Not:
    part: "Query"


@dataclass(frozen=True)
class All:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Query", ...]


Query = Condition | Not | All | AnyOf


def parse(text: str) -> Query:
    if len(text) > MAX_LENGTH:
        raise QueryError(f"A search can be at most {MAX_LENGTH} characters long", MAX_LENGTH)
    if not text.strip():
        return All(())
    try:
        return _build(_parser().parse(text), depth=0)
    except UnexpectedInput as error:
        raise _explained(text, error) from None


def quote(value: str) -> str:
    """`value` as it must be written in a query."""
    return value if _PLAIN.fullmatch(value) else '"' + re.sub(r'(["”\\])', r"\\\1", value) + '"'


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="any", parser="lalr")


def _build(tree: Tree[Token], depth: int) -> Query:
    if depth > MAX_DEPTH:
        raise QueryError(f"A search can be nested at most {MAX_DEPTH} deep", 0)
    if tree.data == "term":
        return _term([child for child in tree.children if isinstance(child, Token)])
    parts = tuple(_build(child, depth + 1) for child in tree.children if isinstance(child, Tree))
    if tree.data == "negated":
        return Not(parts[0])
    return All(parts) if tree.data == "all" else AnyOf(parts)


def _term(tokens: list[Token]) -> Condition:
    field = tokens.pop(0)[:-1].lower() if tokens[0].type == "FIELD" else ""
    word, *limit = tokens
    value = re.sub(r"\\(.)", r"\1", word[1:-1]) if word.type == "PHRASE" else str(word)
    place = (word.start_pos or 0, len(word))
    if not value.strip():
        raise QueryError("There is nothing between these quotes", *place)
    if not limit:
        return Condition(field, value, *place)
    sign, bound = limit
    if not field and word.lower() in ("rating", "date") and _WHOLE.fullmatch(bound):
        return Condition(word.lower(), str(bound), bound.start_pos or 0, len(bound), str(sign))
    if field == "near":
        return Condition(field, value, *place, str(sign), _kilometres(bound))
    if field:
        raise QueryError(
            "Only a keyword has a probability, as in tiger>80%", limit[0].start_pos or 0
        )
    return Condition(field, value, *place, str(sign), _probability(bound))


def _kilometres(token: Token) -> float:
    if number := re.fullmatch(r"([0-9]*[.,]?[0-9]+)(k?)m", token.lower()):
        return float(number[1].replace(",", ".")) / (1 if number[2] else 1000)
    raise QueryError("Write a distance like 200m or 5km", token.start_pos or 0, len(token))


def _probability(token: Token) -> float:
    """0.8, 0,8, 80% and 80 are the same."""
    if number := re.fullmatch(r"([0-9]*[.,]?[0-9]+)(%?)", token):
        value = float(number[1].replace(",", "."))
        if value <= 100:
            return value / 100 if number[2] or value > 1 else value
    raise QueryError("Write a probability like 80% or 0.8", token.start_pos or 0, len(token))


def _explained(text: str, error: UnexpectedInput) -> QueryError:
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        closable = "RPAR" in getattr(error, "expected", ())
        problem = "A bracket is not closed" if closable else "Something must follow here"
        return QueryError(problem, len(text.rstrip()) - 1)
    position = error.pos_in_stream or 0
    if token is None and text[position] in '"“':
        return QueryError("This quote is not closed", position)
    return QueryError(f"“{token or text[position]}” cannot stand here", position)
