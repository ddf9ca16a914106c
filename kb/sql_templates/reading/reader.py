"""A template made ready to read one asker's questions."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache, partial

from kb.language.inference import Floats, embed, embedder_name
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates.execution import Failure, Refused, SourceDown, TimedOut, source_for
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.reading.accounting import account
from kb.sql_templates.reading.arguments import Setting
from kb.sql_templates.reading.examples import Lesson, apply_lessons, lessons_from
from kb.sql_templates.reading.lookup import Names, index_names
from kb.sql_templates.reading.sheet import Sheet
from kb.sql_templates.reading.vocabulary import Vocabulary, vocabulary_of
from kb.sql_templates.shape import shape_of
from kb.sql_templates.template import ParameterType, TemplateContent
from kb.sql_templates.values import known_values, visible_values

# Examples are read for their words alone, so any day serves.
_ANY_DAY = date(2024, 12, 31)
_NO_NAMES = index_names((), {})

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Reader:
    revision: Revision
    vocabulary: Vocabulary
    setting: Setting
    lessons: tuple[Lesson, ...]
    unread: set[str]  # the parameters whose values could not be fetched; reading a text may add to them

    @property
    def template(self) -> TemplateContent:
        return self.vocabulary.template

    @property
    def blind(self) -> bool:
        """Whether the values of a parameter could not be fetched."""
        return bool(self.unread)

    def read(self, text: str) -> Sheet:
        sheet = account(self.vocabulary, text, self.setting)
        apply_lessons(sheet, self.lessons)
        return sheet

    def nearest(self, text: str) -> tuple[str, float]:
        """The example question nearest in meaning, and how near."""
        questions = tuple(self.template.questions)
        similarities = _vectors(questions, embedder_name()) @ _vector(text, embedder_name())
        return questions[int(similarities.argmax())], min(1.0, max(0.0, float(similarities.max())))


@dataclass(frozen=True)
class _Scanned:
    """A column's values as a cache key that costs the same however many there are.

    The same tuple comes back until they change, and a cache that holds it keeps its identity from being reused.
    """

    values: tuple[str, ...] = field(compare=False)
    identity: int


def reader_for(scope: Scope, revision: Revision) -> Reader:
    if (source := source_for(scope, revision)) is None:
        raise Refused("The template's source is not served to this asker.")
    return readers_for(scope, [(revision, source)])[0]


def readers_for(scope: Scope, templates: Sequence[tuple[Revision, Revision]]) -> list[Reader]:
    """Takes each template with its source. A source that is down is tried once, and holds up no other."""
    down: set[str] = set()
    columns: dict[tuple[str, str], Names] = {}
    settings = scope.agent.settings
    readers = []
    for revision, source in templates:
        key = revision.content["source"]
        vocabulary = _vocabulary(revision, source)
        paths = {
            name: vocabulary.template.parameters[name].column or ""
            for name in vocabulary.parameters(ParameterType.VALUE)
        }
        for path in paths.values():
            if (key, path) not in columns and key not in down:
                try:
                    columns[key, path] = _names(source, path, _scanned(known_values(source, path)))
                except (SourceDown, TimedOut):
                    down.add(key)
                except Failure as failure:
                    log.warning("The values of %s could not be read. %s", path, failure.detail)
        names = {name: columns.get((key, path), _NO_NAMES) for name, path in paths.items()}
        lessons = _lessons(vocabulary, tuple(names.items()))
        unread = {name for name in names if names[name] is _NO_NAMES}
        visible = partial(_visible, scope, source, paths, down=down, unread=unread)
        setting = Setting(scope.today, settings.fiscal_year_starts, names, visible, settings.day_first)
        readers.append(Reader(revision, vocabulary, setting, lessons, unread))
    return readers


def _visible(
    scope: Scope,
    source: Revision,
    paths: Mapping[str, str],
    name: str,
    values: Sequence[str],
    *,
    down: set[str],
    unread: set[str],
) -> list[str]:
    if source.item.key not in down:
        try:
            allowed = _as_set(_scanned(visible_values(scope, source, paths[name])))
        except Failure as failure:
            log.warning("The values of %s could not be read. %s", paths[name], failure.detail)
            if isinstance(failure, SourceDown | TimedOut):
                down.add(source.item.key)
        else:
            return [value for value in values if value in allowed]
    unread.add(name)
    return []


def _scanned(values: tuple[str, ...]) -> _Scanned:
    return _Scanned(values, id(values))


@lru_cache(maxsize=256)
def _as_set(scanned: _Scanned) -> frozenset[str]:
    return frozenset(scanned.values)


def _vocabulary(revision: Revision, source: Revision) -> Vocabulary:
    return _vocabulary_at(revision, source, revision.content_hash, source.content_hash)


@lru_cache(maxsize=2048)
def _vocabulary_at(revision: Revision, source: Revision, *hashes: str) -> Vocabulary:
    """The hashes are part of the key, since a draft can still change."""
    template, layer = revision.read(TemplateContent), source.read(SourceContent)
    return vocabulary_of(template, layer, shape_of(template, layer))


@lru_cache(maxsize=256)
def _names(source: Revision, path: str, scanned: _Scanned) -> Names:
    column = source.read(SourceContent).column(path)
    return index_names(scanned.values, column.values if column else {})


@lru_cache(maxsize=2048)
def _lessons(vocabulary: Vocabulary, names: tuple[tuple[str, Names], ...]) -> tuple[Lesson, ...]:
    setting = Setting(_ANY_DAY, None, dict(names), lambda _, values: list(values))
    return lessons_from([account(vocabulary, question, setting) for question in vocabulary.template.questions])


@lru_cache(maxsize=2048)
def _vectors(questions: tuple[str, ...], model: str) -> Floats:
    return embed(questions)


@lru_cache(maxsize=16)
def _vector(text: str, model: str) -> Floats:
    vector: Floats = embed([text])[0]
    return vector
