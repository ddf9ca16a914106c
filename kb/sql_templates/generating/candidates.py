"""What generating finds."""

from pydantic import BaseModel

from kb.sql_templates.template import TemplateContent


class Candidate(BaseModel):
    title: str
    template: TemplateContent
    by_model: bool = False
    draft_key: str = ""  # once it has become a draft


class LeftOut(BaseModel):
    title: str
    reason: str
    by_model: bool = False


class Findings(BaseModel):
    candidates: list[Candidate] = []
    left_out: list[LeftOut] = []
    trouble: str = ""  # why the chat model gave nothing
