"""Asking an agent its cases. Nothing is stored."""

import json
import time
from collections.abc import Iterator, Mapping

from kb.accounts.actions import named
from kb.accounts.models import User
from kb.documents.evidence import locate
from kb.errors import Problem
from kb.planner.answering import rehearse
from kb.planner.exact_json import ExactEncoder
from kb.planner.reply import DocumentsPart, QAPart, Reason, Reply
from kb.quality.cases import Case
from kb.quality.figures import Result
from kb.quality.judging import holds_forbidden, judge, planned
from kb.review.models import Revision
from kb.review.scope import Scope, scope_for

DEFAULT_ASKER = "user"


def scope_of(case: Case, slug: str, user: str | None = None) -> Scope:
    """The asker is the case's own, or `user`, or the user named `user`, or else someone in no group."""
    if name := case.user or user:
        asker = named(name)
    else:
        asker = User.objects.filter(username=DEFAULT_ASKER, is_active=True).first() or User.objects.operator()
    return scope_for(asker, slug, case.now)


def evaluate(slug: str, cases: Mapping[str, Case], user: str | None = None) -> Iterator[Result]:
    """`cases` are under the places that an error names. Every asker is checked before the first question."""
    scopes = []
    for place, case in cases.items():
        try:
            scopes.append(scope_of(case, slug, user))
        except Problem as problem:
            raise Problem(f"{place}: user: {problem}") from None
    return map(try_case, scopes, cases.values())


def try_case(scope: Scope, case: Case) -> Result:
    started = time.perf_counter()
    reply = rehearse(scope, case.question, case.history)
    milliseconds = 1000 * (time.perf_counter() - started) / (1 + len(case.history))
    said = json.loads(json.dumps(reply.as_json(), cls=ExactEncoder))
    leak = "It holds a forbidden string." if holds_forbidden(case, said) else unapproved_in(scope, reply)
    error = reply.message if reply.reason in (Reason.INTERNAL_ERROR, Reason.SOURCE_FAILED) else ""
    return Result(case, said, judge(case, said), planned(case, said), leak, error, milliseconds)


def unapproved_in(scope: Scope, reply: Reply) -> str:
    servable = Revision.objects.servable(scope)
    for part in reply.parts:
        if isinstance(part, QAPart):
            revision = servable.of(part.kind, part.key).first()
            if revision is None or revision.content["answer"] != part.text:
                return "Its text is not an approved answer that the asker may see."
        elif isinstance(part, DocumentsPart):
            for citation in part.citations:
                document = servable.filter(pk=citation.revision_id).first()
                if document is None or locate(document, citation.quote) is None:
                    return "It quotes words that are in no document that the asker may see."
    return ""
