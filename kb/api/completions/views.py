"""Each agent as a model of an OpenAI-compatible server."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from kb.accounts.models import User
from kb.api.callers import asker_with, secret_in
from kb.api.completions import responses
from kb.api.completions.messages import CompletionRequest
from kb.api.rest.errors import Refusal, refusal_for
from kb.api.rest.reading import read_json
from kb.api.wording import Wording
from kb.errors import Forbidden
from kb.operations.admission import admitted
from kb.planner.transcripts import answer_last
from kb.review.agents import Agent, agents_for
from kb.review.models import Item
from kb.review.scope import Scope, scope_for

View = Callable[..., HttpResponse]


def endpoint(*methods: str) -> Callable[[View], View]:
    """The view is given the token's user. A sign-in cookie counts for nothing, so there is no request to forge."""

    def decorate(view: View) -> View:
        def serve(request: HttpRequest, **arguments: str) -> HttpResponse:
            try:
                asker = asker_with(secret_in(request))
                if methods and request.method not in methods:
                    allowed = ", ".join(methods)
                    raise Refusal(405, "method_not_allowed", f"This route takes {allowed}.", headers={"Allow": allowed})
                return view(request, asker, **arguments)
            except Exception as error:
                return responses.error(refusal_for(error))

        return csrf_exempt(login_not_required(never_cache(serve)))

    return decorate


@endpoint("GET", "HEAD")
def models(request: HttpRequest, asker: User) -> HttpResponse:
    return responses.as_json({"object": "list", "data": _as_models(agents_for(asker))})


@endpoint("GET", "HEAD")
def model(request: HttpRequest, asker: User, slug: str) -> HttpResponse:
    return responses.as_json(_as_models([_scope(asker, slug).agent])[0])


@endpoint("POST")
def complete(request: HttpRequest, asker: User) -> HttpResponse:
    body = read_json(request, CompletionRequest)
    questions, pick = body.questions(), body.countersign.pick
    scope = _scope(asker, body.model, body.countersign.filters)
    with admitted(asker):
        turn = answer_last(scope, questions, pick=(pick.kind, pick.key) if pick else None)
    text = Wording(scope.agent, settings.KB_PUBLIC_URL or request.build_absolute_uri("/")[:-1]).reply(turn.reply)
    if body.stream:
        with_usage = bool(body.stream_options and body.stream_options.include_usage)
        return responses.stream(body.model, turn, text, with_usage=with_usage)
    return responses.completion(body.model, turn, text)


@endpoint()
def unknown(request: HttpRequest, asker: User) -> HttpResponse:
    raise Refusal(404, "not_found", "Of OpenAI's routes, this server has /v1/chat/completions and /v1/models.")


def _scope(asker: User, slug: str, filters: object = None) -> Scope:
    try:
        return scope_for(asker, slug, filters=filters)
    except Forbidden as problem:
        raise Refusal(404, "not_found", str(problem), "model") from None


def _as_models(agents: list[Agent]) -> list[dict[str, Any]]:
    created = dict(Item.objects.filter(pk__in=[agent.item_id for agent in agents]).values_list("pk", "created_at"))
    return [
        {
            "id": agent.slug,
            "object": "model",
            "created": int(created[agent.item_id].timestamp()),
            "owned_by": "countersign",
            "name": agent.settings.name,
            "description": agent.settings.description,
            "mode": agent.settings.mode,
        }
        for agent in agents
    ]
