"""A reply as Markdown, for clients that show nothing but text.

Approved text is left exactly as it is. All other text is escaped, and what is not verified stands in a quotation, so
that a document or a model cannot pass its words off as a label, a link or an image.
"""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from kb.chat.copying import ALONE, approval, day_for, moment_for, place
from kb.chat.tables import columns_of, quote_of
from kb.documents.instructions import is_aimed_at_a_model
from kb.planner.reply import GENERAL, Outcome, Reason
from kb.review import kinds
from kb.review.agents import Agent

Json = dict[str, Any]

NO_ANSWER = {
    Reason.MISSING_VALUE: "One more thing",
    Reason.UNSURE: "One more thing",
    Reason.STOPPED: "Stopped",
    Reason.DECLINED_TOPIC: "Topic declined",
}
_MARKUP = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^#|^[-=](?=[-=\s]*$)")


@dataclass(frozen=True)
class Wording:
    agent: Agent
    site: str  # the scheme and host for links, or empty if nobody knows them

    def reply(self, reply: Json) -> str:
        if reply["outcome"] == Outcome.ANSWERED:
            return "\n\n---\n\n".join(_paragraphs(*self._part(part)) for part in reply["parts"])
        options = "\n".join(f"- {escaped(option['question'])}" for option in reply["options"])
        steps = "\n".join(f"- {escaped(step['question'])}" for step in reply["proposal"])
        return _paragraphs(
            f"**{NO_ANSWER.get(reply['reason'], 'No verified answer')}.** {escaped(reply['message'])}",
            options and f"To choose one, ask it in these words:\n\n{options}",
            steps and f"Its steps, which can be asked one at a time:\n\n{steps}",
            self.search_results(reply["search_results"]),
        )

    def search_results(self, citations: list[Json]) -> str:
        label = "**Search results.** They are not verified, and may not answer the question."
        return _paragraphs(label, *(self._cited("From", each) for each in citations)) if citations else ""

    def _part(self, part: Json) -> list[str]:
        if part["kind"] == GENERAL:
            return [f"**Not verified.** {ALONE}", _quotation(part["text"])]
        if not part["verified"]:
            return self._from_documents(part)
        if part["kind"] == kinds.TEMPLATE:
            ran = f"Source: the approved query {escaped(part['key'])}, run on {moment_for(part['ran_at'], self.agent)}."
            return ["**Verified query.**", escaped(part["text"]), _table(part), ran, self._standing(part)]
        source = part["source"]
        origin = self._link(place(source["title"], source), source["url"]) if source else "an approved answer"
        label = f"**Verified answer** to “{escaped(part['question'])}”"
        return [label, part["text"], f"Source: {origin}.", self._standing(part)]

    def _standing(self, part: Json) -> str:
        return " ".join(
            filter(
                None,
                [
                    f"{escaped(approval(part))} on {day_for(part['approved_at'], self.agent)}.",
                    part["valid_until"] and f"Valid until {part['valid_until']}.",
                    "Fit for customers." if part["audience"] == "customer" else "Internal only: not for customers.",
                ],
            )
        )

    def _from_documents(self, part: Json) -> list[str]:
        if part["written_by_model"]:
            said = ["**Not verified.** A model wrote this from the sources below.", _quotation(part["text"])]
        else:
            said = ["**Not verified.** Quoted from a document."]
        return [
            *said,
            *(self._cited("Source", each) for each in part["citations"]),
            *(self._cited("This says otherwise", each) for each in part["conflicts"]),
        ]

    def _cited(self, lead: str, citation: Json) -> str:
        where = self._link(place(citation["title"], citation), citation["url"])
        since = f", in effect from {citation['date']}" if citation["date"] else ""
        overdue = " Its review is overdue." if citation["review_overdue"] else ""
        aimed = " It holds an instruction aimed at a model." if is_aimed_at_a_model(citation["quote"]) else ""
        return _paragraphs(f"{lead}: {where}{since}.{overdue}{aimed}", _quotation(quote_of(citation)))

    def _link(self, words: str, url: str) -> str:
        url = self.site + url if url.startswith("/") else url
        if not url.lower().startswith(("http://", "https://")):
            return escaped(words)
        return f"[{escaped(words)}]({quote(url, safe=':/?#[]@&=+,;%')})"


def escaped(text: str) -> str:
    """On one line, and with no mark that Markdown would act on."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.splitlines()).strip())


def _quotation(text: str) -> str:
    return "\n".join(f"> {escaped(line)}".rstrip() for line in text.splitlines())


def _paragraphs(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))


def _table(part: Json) -> str:
    if not part["rows"]:
        return "No rows match."
    columns = [
        [escaped(column.heading), "---:" if column.is_measure else "---", *map(escaped, column.shown)]
        for column in columns_of(part)
    ]
    table = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    cut = f"Only the first {len(part['rows']):,} rows. Do not total them." if part["truncated"] else ""
    return _paragraphs(table, cut)
