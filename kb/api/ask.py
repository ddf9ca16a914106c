from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from kb.accounts.models import User
from kb.errors import Forbidden, Invalid
from kb.planner.answering import answer
from kb.planner.conversations import conversation_named
from kb.planner.exact_json import ExactEncoder
from kb.review.scope import read_filters, scope_for


class PickSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    key = serializers.CharField()


class QuestionSerializer(serializers.Serializer[Any]):
    # An empty or overlong question is the planner's to refuse, the same way for every way in.
    question = serializers.CharField(allow_blank=True, trim_whitespace=False)
    conversation = serializers.UUIDField(required=False, allow_null=True)
    pick = PickSerializer(required=False, allow_null=True)
    filters = serializers.JSONField(required=False, allow_null=True)

    def validate_filters(self, given: object) -> dict[str, tuple[str, ...]]:
        try:
            return read_filters(given)
        except Invalid as problem:
            raise serializers.ValidationError(problem.message) from problem


class ExactRenderer(JSONRenderer):
    encoder_class = ExactEncoder


class AskView(APIView):
    renderer_classes = [ExactRenderer]

    def post(self, request: Request, slug: str) -> Response:
        assert isinstance(request.user, User)
        body = QuestionSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        named, pick = body.validated_data.get("conversation"), body.validated_data.get("pick")
        try:
            scope = scope_for(request.user, slug, filters=body.validated_data.get("filters"))
            conversation = conversation_named(scope, named) if named else None
        except (Forbidden, Invalid) as problem:
            raise NotFound(str(problem)) from problem
        turn = answer(scope, body.validated_data["question"], conversation, pick=pick and (pick["kind"], pick["key"]))
        return Response(turn.as_json())
