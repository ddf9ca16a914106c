"""What a template's outputs and parameters may be called, from its SQL and the semantic layer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from kb.language.english import FUNCTION_WORDS
from kb.sql_templates import dialects
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.wording import label
from kb.sql_templates.reading.words import name_words, root
from kb.sql_templates.shape import Output, Shape
from kb.sql_templates.template import ParameterType, TemplateContent

Phrase = tuple[str, ...]  # roots

# Words in a column's name that say what form it has, not what it is about.
_FORMS = frozenset(map(root, ["id", "name", "title", "code", "key", "first", "last", "full", "label", "no", "n"]))
_ARITHMETIC = frozenset(map(root, [*lexicon.AGGREGATES, *lexicon.COUNTING, *lexicon.HIGH, *lexicon.LOW]))
_MONEY = frozenset(map(root, lexicon.MONEY_NAMES))
_CURRENCIES = frozenset(map(root, lexicon.CURRENCY))
_PEOPLE = frozenset(map(root, lexicon.PEOPLE))
_ONE_ROW = re.compile(r"(?:one|a) (?:row|record) (?:per|for each|for every) (\w+)(?:[.,;]|$)", re.IGNORECASE)
_END_OF_HEAD = re.compile(r"[,;:.(]|\b(?:or|whether|including|such as|either|both)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Meaning:
    """All that one phrase names. With none of these, it is something in the layer that the template does not use."""

    outputs: frozenset[str] = frozenset()
    parameters: frozenset[str] = frozenset()
    subject: bool = False  # a table that is read
    own: bool = False  # an output's own name, not a synonym
    family: str = ""  # the same for a phrase and its synonyms


@dataclass(frozen=True, eq=False)
class Vocabulary:
    template: TemplateContent
    shape: Shape
    phrases: Mapping[Phrase, Meaning]
    described: frozenset[str]  # roots from descriptions
    groupings: tuple[Output, ...]
    measures: tuple[Output, ...]
    money: frozenset[str]  # output names
    currencies: frozenset[str]  # roots of those that the layer names
    literals: frozenset[str]  # roots of the texts in its fixed conditions
    narrowed: bool  # whether it has a condition that no question sets
    stated: tuple[str, ...]  # the simplest of its fixed conditions, in words
    titles: Mapping[str, str]  # outputs, as the asker reads them
    codes: frozenset[str]  # roots of the values that the layer lists, in any column

    @property
    def ranked(self) -> bool:
        return self.shape.limit is not None or any(use.in_limit for use in self.shape.parameters.values())

    @property
    def countable(self) -> list[Output]:
        """The measures that answer "how many"."""
        return [m for m in self.measures if m.name not in self.money and set(m.aggregates) <= {"count", "sum"}]

    def parameters(self, *types: ParameterType) -> list[str]:
        return [name for name, parameter in self.template.parameters.items() if parameter.type in types]

    def filters(self, output: Output) -> list[str]:
        """The value parameters that pick among this output's values."""
        return [
            name
            for name in self.parameters(ParameterType.VALUE)
            if self.template.parameters[name].column in output.columns
            or self.shape.parameters[name].output == output.name
        ]


def vocabulary_of(template: TemplateContent, source: SourceContent, shape: Shape) -> Vocabulary:
    tree = dialects.parse(template.sql, source.engine)
    shape = _with_shown_ordering(shape, tree)
    columns = {
        f"{table}.{name}": _column_phrases(table, name, [*column.synonyms, *_as_name(column.description, name)])
        for table, body in source.tables.items()
        for name, column in body.columns.items()
    }
    rows = [
        _alias_phrases(name.rpartition(".")[2]) | _row_phrases(body.description) for name, body in source.tables.items()
    ]
    families = [*columns.values(), *rows]

    def with_synonyms(phrases: set[Phrase]) -> set[Phrase]:
        """An output called revenue may be called whatever else the layer calls revenue."""
        return phrases.union(*(names for names in families if names & phrases))

    outputs: dict[Phrase, set[str]] = defaultdict(set)
    own: set[Phrase] = set()
    for output in shape.outputs:
        names = _alias_phrases(output.name)
        own |= names
        if output.grain:
            names = names | {(root(output.grain),)}
        elif not names and output.aggregates == ("count",) and not output.columns and shape.tables:
            names = with_synonyms(_alias_phrases(shape.tables[0]))
        elif len(output.columns) == 1 and not output.aggregates:
            names = names | columns.get(output.columns[0], set())
        else:
            names = with_synonyms(names)
            # Price times quantity is neither a price nor a quantity.
            if len(output.columns) == 1 or not output.aggregates:
                names = names.union(*(columns.get(column, set()) for column in output.columns))
        if not output.aggregates and not output.grain:
            names = with_synonyms(names) if not any(columns.get(c) for c in output.columns) else names
        for phrase in names:
            outputs[phrase].add(output.name)

    parameters: dict[Phrase, set[str]] = defaultdict(set)
    used = {column for output in shape.outputs for column in output.columns}
    for name, parameter in template.parameters.items():
        compared = [parameter.column] if parameter.column else list(shape.parameters[name].columns)
        used.update(compared)
        names = set().union(*(columns.get(column, set()) for column in compared))
        for phrase in names | (_alias_phrases(name) if compared else set()):
            parameters[phrase].add(name)

    subjects = with_synonyms(set().union(*(_alias_phrases(table.rpartition(".")[2]) for table in shape.tables)))
    everything = set(outputs).union(parameters, subjects, *columns.values(), *map(_alias_phrases, source.tables))
    for phrase, meant in _everyday_names(shape, source).items():
        if phrase not in everything:
            outputs[phrase] = meant
            everything.add(phrase)
    everything |= {(root(grain),) for grain in lexicon.GRAINS}
    phrases = {
        phrase: Meaning(
            frozenset(outputs.get(phrase, ())),
            frozenset(parameters.get(phrase, ())),
            subject=phrase in subjects,
            own=phrase in own,
            family=" ".join(min(with_synonyms({phrase}))),
        )
        for phrase in everything
    }
    descriptions = [template.description, *(source.tables[table].description for table in shape.tables)]
    descriptions += [column.description for path in used if (column := source.column(path))]
    described = {word.root for text in descriptions for word in name_words(_END_OF_HEAD.split(text)[0])}
    described |= {word.root for path in used for word in name_words(path)}
    if any(isinstance(each.parent, exp.Func) for each in tree.find_all(exp.Distinct)):
        described |= set(map(root, lexicon.DISTINCT))

    grouped = any(output.aggregates for output in shape.outputs)
    groupings = tuple(o for o in shape.outputs if o.grouping or (grouped and not o.aggregates and o.grain))
    measures = tuple(o for o in shape.outputs if o.aggregates and o not in groupings)
    literals, narrowed = _fixed_conditions(tree)
    return Vocabulary(
        template,
        shape,
        phrases,
        frozenset(described),
        groupings,
        measures,
        frozenset(output.name for output in shape.outputs if _is_money(output, source)),
        frozenset(_CURRENCIES.intersection(word.root for text in descriptions for word in name_words(text))),
        literals,
        narrowed,
        _stated_conditions(tree),
        {output.name: _title(output, source) for output in shape.outputs},
        frozenset(
            word.root
            for table in source.tables.values()
            for column in table.columns.values()
            for value in column.values
            for word in name_words(value)
        ),
    )


def _with_shown_ordering(shape: Shape, tree: exp.Expr) -> Shape:
    """ORDER BY AVG(x) orders by the output that shows ROUND(AVG(x), 2)."""
    ordering, order = shape.ordering, tree.args.get("order")
    if ordering is None or ordering.output or order is None:
        return shape
    key = order.expressions[0].this
    shown = [
        each.alias
        for each in tree.expressions
        if isinstance(each, exp.Alias) and _unrounded(each.this) == _unrounded(key)
    ]
    return replace(shape, ordering=replace(ordering, output=shown[0])) if shown else shape


def _unrounded(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.Anonymous) and node.name.lower() == "round" and node.expressions:
        return _unrounded(node.expressions[0])
    return _unrounded(node.this) if isinstance(node, exp.Round | exp.Cast) else node


def _as_name(description: str, column: str) -> list[str]:
    """A description such as "Loyalty tier" is the column's name in full."""
    words = name_words(description)
    plain = len(words) <= 3 and not any(word.text in FUNCTION_WORDS or word.root in _ARITHMETIC for word in words)
    return [description] if words and plain and (len(words) == 1 or words[-1].root in _phrase(column)) else []


def _row_phrases(description: str) -> set[Phrase]:
    found = _ONE_ROW.match(description)
    return {_phrase(found[1])} if found else set()


def _everyday_names(shape: Shape, source: SourceContent) -> dict[Phrase, set[str]]:
    names: dict[Phrase, set[str]] = defaultdict(set)
    for output in shape.outputs:
        own = _alias_phrases(output.name)
        if output.aggregates and _is_money(output, source):
            for name, others in lexicon.MONEY_SYNONYMS.items():
                for other in others.split() if (root(name),) in own else ():
                    names[root(other),].add(output.name)
        elif names_people(output):
            names["person",].add(output.name)
    return names


def names_people(output: Output) -> bool:
    return any(phrase[-1] in _PEOPLE for phrase in _alias_phrases(output.name))


def _phrase(name: str) -> Phrase:
    return tuple(word.root for word in name_words(name))


def _alias_phrases(name: str) -> set[Phrase]:
    """The name in full and its last word, without what says how it was computed."""
    roots = tuple(w.root for w in name_words(name) if w.text not in FUNCTION_WORDS)
    core = tuple(each for each in roots if each not in _ARITHMETIC and each not in _FORMS)
    if not core:
        return set()
    whole = {roots} if roots[0] == core[0] and roots[-1] in _FORMS | {"number"} else set()
    return whole | {core, core[-1:]}


def _column_phrases(table: str, name: str, synonyms: Iterable[str]) -> set[Phrase]:
    own = _alias_phrases(name)
    if not own and set(_phrase(name)) <= _FORMS:
        own = _alias_phrases(table.rpartition(".")[2])
    # The last word of ShipperCompanyId says too little to tie columns together.
    if name_words(name) and name_words(name)[-1].text == "id":
        own = {max(own, key=len)} if own else own
    return own | {phrase for phrase in map(_phrase, synonyms) if phrase}


def _is_money(output: Output, source: SourceContent) -> bool:
    if "count" in output.aggregates and len(output.aggregates) == 1:
        return False
    texts = [output.name]
    for path in output.columns:
        if column := source.column(path):
            texts += [path.rpartition(".")[2], column.description, *column.synonyms]
    return any(word.root in _MONEY for text in texts for word in name_words(text))


def _title(output: Output, source: SourceContent) -> str:
    """A sum called units, of a column described as "Units shipped", is units shipped."""
    name = label(output.name)
    column = source.column(output.columns[0]) if len(output.columns) == 1 and output.aggregates == ("sum",) else None
    words = column.description.lower().rstrip(".") if column else ""
    return words if re.fullmatch(rf"{re.escape(name)} [a-z]+", words) else name


def _stated_conditions(tree: exp.Expr) -> tuple[str, ...]:
    """Only what holds for every row of the result, so nothing under OR, NOT or a subquery."""
    where = tree.args.get("where")
    tests = [] if where is None else where.this.flatten() if isinstance(where.this, exp.And) else [where.this]
    return tuple(
        f"{label(test.this.name)} {'not ' * isinstance(test, exp.NEQ)}{test.expression.name}"
        for test in tests
        if isinstance(test, exp.EQ | exp.NEQ) and isinstance(test.this, exp.Column) and test.expression.is_string
    )


def _fixed_conditions(tree: exp.Expr) -> tuple[frozenset[str], bool]:
    literals: set[str] = set()
    narrowed = False
    for clause in tree.find_all(exp.Where, exp.Having, exp.Join):
        for test in clause.find_all(exp.Predicate):
            joins = isinstance(test, exp.EQ) and all(isinstance(side, exp.Column) for side in test.iter_expressions())
            if not joins and not test.find(exp.Placeholder):
                # Leaving out the void or the empty is tidying, which nobody asks for by name.
                tidies = isinstance(test, exp.NEQ) or isinstance(test.parent, exp.Not) or test.args.get("negate")
                narrowed = narrowed or not tidies
                texts = [each.name for each in test.find_all(exp.Literal) if each.is_string]
                literals |= {each for text in texts for each in _phrase(text)}
    return frozenset(literals), narrowed
