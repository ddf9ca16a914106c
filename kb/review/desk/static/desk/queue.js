// The queue by keyboard. Without this file, each row leads to its revision's page.
"use strict";

{
  const byId = (id) => document.getElementById(id);
  const rows = () => [...document.querySelectorAll(".waiting > li")];
  const pane = byId("pane");
  const FIELDS = { r: "id_reason", c: "id_text", s: "id_assignee" };
  const SENDERS = { id_reason: "reject", id_override: "approve", id_text: "add-comment", id_assignee: "assign", many_reason: "reject-many", many_assignee: "assign-many" };
  // What was typed and not sent, by revision and field, so that moving about loses nothing.
  const unsent = new Map();
  let current = null;
  let loading = false;
  let deciding = false;
  let takeFocus = false;
  // A field asked for before its card came, and what was typed meanwhile. Those letters must not act as keys.
  let early = null;

  const currentRow = () => rows().find((row) => row.dataset.revision === current);
  const ready = () => !loading && !deciding && byId("card")?.dataset.revision === current;
  const say = (text) => (byId("said").textContent = text);
  const rest = () => (byId("card-title") ?? byId("results")).focus({ preventScroll: true });

  function mark() {
    const here = currentRow();
    for (const row of rows()) row.ariaCurrent = row === here ? "true" : null;
    if (!here) return;
    // Only the list scrolls: the page stays where the reader has it.
    const list = here.parentElement;
    const lowest = here.offsetTop + here.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(here.offsetTop, Math.max(list.scrollTop, lowest));
  }

  function open(row, focus) {
    current = row?.dataset.revision ?? null;
    takeFocus = focus;
    pane.hidden = !row;
    pane.ariaBusy = pane.inert = loading = Boolean(row);
    mark();
    if (row) return htmx.ajax("GET", row.dataset.card, { source: "#loader", target: pane }).catch(() => {});
    htmx.trigger("#loader", "htmx:abort");
    pane.replaceChildren();
    if (focus) rest();
  }

  function move(step) {
    if (deciding) return;
    const all = rows();
    const row = all[all.indexOf(currentRow()) + step];
    if (row) return open(row, true);
    const page = document.querySelector(`#results a[rel=${step > 0 ? "next" : "prev"}]`);
    if (!page) return say(step > 0 ? "This is the last one." : "This is the first one.");
    history.replaceState(null, "", page.href);
    takeFocus = true;
    htmx.trigger(document.body, "deskChanged", { said: step > 0 ? "Next page." : "Previous page." });
  }

  function enter(id, typed = "") {
    const field = byId(id);
    if (!field) return say("You cannot do that to this revision.");
    field.closest("details")?.setAttribute("open", "");
    field.focus();
    if (typed && field.matches("textarea")) {
      field.value += typed;
      unsent.set(`${current} ${id}`, field.value);
    }
  }

  function tick(box) {
    if (!box) return;
    box.click();
    say(`${document.querySelectorAll("input[name=chosen]:checked").length} ticked.`);
  }

  function cardChanged() {
    for (const field of pane.querySelectorAll("textarea")) {
      field.value ||= unsent.get(`${current} ${field.id}`) ?? "";
      if (field.value) field.closest("details")?.setAttribute("open", "");
    }
    const fault = pane.querySelector("[aria-invalid=true], [data-refusal]");
    if (fault) fault.focus();
    else if (takeFocus) rest();
    if (early) enter(early.id, early.typed);
    early = null;
    takeFocus = false;
  }

  const KEYS = {
    j: () => move(1),
    k: () => move(-1),
    a: () => ready() && (byId("approve") ? byId("approve").click() : say(byId("obstacle")?.textContent ?? "You cannot approve this revision.")),
    e: () => ready() && byId("edit")?.click(),
    o: () => ready() && byId("whole").click(),
    x: () => tick(currentRow()?.querySelector("input")),
    "*": () => tick(byId("tick-all")),
    b: () => byId("many")?.querySelector("button, summary").focus(),
    "/": () => byId("id_q").focus(),
    "?": () => byId("keys").toggleAttribute("open"),
  };

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.isComposing) return;
    if (target.isContentEditable || target.matches("textarea, select, input:not([type=checkbox])")) {
      if (key === "Escape") {
        event.preventDefault();
        rest();
      } else if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.id in SENDERS) {
        event.preventDefault();
        byId(SENDERS[target.id])?.click();
      }
      return;
    }
    if (event.ctrlKey || event.metaKey || event.altKey || key.length > 1 || !byId("use-keys").checked) return;
    if (early) early.typed += key;
    // A key that is held down may move, and nothing else.
    else if (event.repeat && !"jk".includes(key)) return;
    else if (key in FIELDS && (loading || deciding)) early = { id: FIELDS[key], typed: "" };
    else if (key in FIELDS) enter(FIELDS[key]);
    else if (key in KEYS) KEYS[key]();
    else return;
    event.preventDefault();
  });

  document.addEventListener("click", (event) => {
    const row = event.target.closest(".waiting a")?.closest("li");
    if (!row || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!deciding) open(row, true);
  });

  pane.addEventListener("input", ({ target }) => {
    if (target.matches("textarea")) unsent.set(`${current} ${target.id}`, target.value);
  });

  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.elt.id === "verdict" || detail.elt.closest("#discussion")) deciding = true;
  });

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    const { elt } = detail.requestConfig;
    if (elt.id === "many" && detail.successful) byId("outcome").focus();
    // A request that a newer one replaced has no status either, but then that one is still to come.
    if (elt.id === "loader" && detail.failed) open(null, true);
    if (elt.matches("#verdict, #discussion form") && !detail.successful) deciding = false;
    if (!loading && !deciding) early = null;
  });

  document.addEventListener("deskChanged", ({ detail, target }) => {
    if (detail.said) say(detail.said);
    if (target.querySelector("#id_text") && target.matches("form")) unsent.delete(`${current} id_text`);
    if (detail.ticked) byId("many").reset();
    if (!detail.decided) return;
    deciding = false;
    const row = currentRow();
    const next = row ? (row.nextElementSibling ?? row.previousElementSibling) : rows()[0];
    row?.remove();
    open(next, true);
    // With no next row, the fresh list decides what follows.
    takeFocus = true;
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target === pane) {
      pane.ariaBusy = pane.inert = loading = false;
      if (takeFocus && pane.getBoundingClientRect().top < 0) pane.scrollIntoView();
      else if (takeFocus) byId("card-title").scrollIntoView({ block: "nearest" });
      cardChanged();
    } else if (deciding && (target.id === "card" || target.id === "discussion")) {
      deciding = false;
      takeFocus = true;
      cardChanged();
    } else if (target.id === "results") {
      const typing = pane.contains(document.activeElement) && document.activeElement.matches("textarea");
      const lostFocus = document.activeElement === document.body || pane.contains(document.activeElement);
      if (currentRow() || typing || deciding) mark();
      else open(rows().find((row) => !("approved" in row.dataset)) ?? rows()[0], takeFocus || lostFocus);
    }
  });

  byId("use-keys").checked = localStorage.getItem("desk-keys") !== "off";
  byId("use-keys").addEventListener("change", ({ target }) => localStorage.setItem("desk-keys", target.checked ? "on" : "off"));
  byId("keys").hidden = false;
  // HTMX reads the page's attributes on this event, so the first request waits for it.
  document.addEventListener("DOMContentLoaded", () => open(rows()[0], false));
}
