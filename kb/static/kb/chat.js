document.addEventListener("keydown", (event) => {
  if (event.target.id === "question" && event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

// A question that is turned away is no failure of the page: the reason shows, and the question stays in its box.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "turns" || !detail.xhr.getResponseHeader("X-Busy")) return;
  detail.isError = false;
  Object.assign(document.getElementById("busy"), { hidden: false, textContent: detail.xhr.responseText });
});

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (detail.target.id === "turns") document.getElementById("busy").hidden = true;
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.successful || detail.target.id !== "turns" || detail.xhr.getResponseHeader("X-Busy")) return;
  const box = document.getElementById("question");
  // Whatever was typed while waiting stays.
  if (box.value === detail.requestConfig.parameters.question) box.value = "";
  box.focus({ preventScroll: true });
  detail.target.lastElementChild.scrollIntoView({ block: "nearest" });
});

// Progress: a question goes with a ticket, by which the page asks what stage it has reached.
if (document.getElementById("waiting")) {
  const EVERY = 500;
  const waiting = document.getElementById("waiting");
  let current;

  const follow = async (ticket) => {
    if (ticket !== current) return;
    try {
      const { stage } = await (await fetch(`${waiting.dataset.url}?ticket=${ticket}`, { redirect: "error" })).json();
      if (ticket === current && stage && stage !== waiting.textContent) waiting.textContent = stage;
      setTimeout(follow, EVERY, ticket);
    } catch {
      // The question's own request reports any failure.
    }
  };

  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    if (detail.target.id !== "turns") return;
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const ticket = (current = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
    detail.xhr.setRequestHeader("X-Ticket", ticket);
    detail.xhr.addEventListener("loadend", () => {
      if (ticket === current) current = waiting.textContent = "";
    });
    waiting.textContent = "Reading your question…";
    setTimeout(follow, EVERY, ticket);
  });
}

// Suggestions for the question box. Nothing is highlighted until an arrow key asks for it.
if (document.getElementById("suggestions")) {
  const PAUSE = 150;
  const box = document.getElementById("question");
  const list = document.getElementById("suggestions");
  const status = document.getElementById("suggested");
  const form = box.form;
  let timer, request;
  let active = -1;

  function highlight(index) {
    active = index;
    [...list.children].forEach((option, i) => option.setAttribute("aria-selected", i === index));
    if (index < 0) return box.removeAttribute("aria-activedescendant");
    box.setAttribute("aria-activedescendant", list.children[index].id);
    list.children[index].scrollIntoView({ block: "nearest" });
  }

  function show(options) {
    list.replaceChildren(...options.map(({ pick, question }, i) => {
      const option = Object.assign(document.createElement("li"), { id: `suggestion-${i}`, textContent: question, dir: "auto" });
      option.setAttribute("role", "option");
      option.dataset.pick = pick;
      return option;
    }));
    const { top, bottom } = box.getBoundingClientRect();
    list.classList.toggle("below", visualViewport.offsetTop + visualViewport.height - bottom > top - visualViewport.offsetTop);
    list.hidden = !options.length;
    status.textContent = list.hidden ? "" : `${options.length} suggested. Use the arrow keys to choose one.`;
    highlight(-1);
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  async function suggest() {
    cancel();
    const { signal } = (request = new AbortController());
    const body = new URLSearchParams({ typed: box.value, csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
    try {
      const response = await fetch(list.dataset.url, { method: "POST", body, signal, redirect: "error" });
      const { options } = await response.json();
      if (!signal.aborted) show(options);
    } catch {
      // Asking works without suggestions, and reports its own failures.
      if (!signal.aborted) show([]);
    }
  }

  function choose(option) {
    box.value = option.textContent;
    form.elements.pick.value = option.dataset.pick;
    form.requestSubmit();
    form.elements.pick.value = "";
  }

  // ARIA allows a textarea no combobox role, so the status line says when the list opens.
  box.setAttribute("aria-autocomplete", "list");
  box.setAttribute("aria-controls", list.id);

  box.addEventListener("input", () => {
    if (!box.value.trim()) return close();
    cancel();
    highlight(-1);
    timer = setTimeout(suggest, PAUSE);
  });
  box.addEventListener("keydown", (event) => {
    if (event.isComposing || event.shiftKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      close();
    } else if (step && !list.hidden) {
      event.preventDefault();
      // A late reply must not change the list under the highlight. One stop in the round is the typed text.
      cancel();
      const stops = list.children.length + 1;
      highlight(((active + 1 + step + stops) % stops) - 1);
    } else if (event.key === "ArrowDown" && box.value.trim() && box.selectionStart === box.value.length) {
      suggest();
    } else if (event.key === "Enter" && active >= 0) {
      event.preventDefault();
      event.stopPropagation();
      choose(list.children[active]);
    }
  });
  box.addEventListener("blur", close);
  form.addEventListener("submit", close);
  // The box keeps the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => target.dataset.pick && choose(target));
}

// Copying. The text travels as JSON, because HTML would turn a CR LF in it into a line feed.
{
  const SHOWN_FOR = 4000;
  const timers = new WeakMap();

  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // Browsers offer no clipboard over plain HTTP. Safari sends the event only while something is selected.
      const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "copy-box" });
      box.addEventListener("copy", (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
      });
      document.body.append(box);
      box.focus({ preventScroll: true });
      box.select();
      const copied = document.execCommand("copy");
      box.remove();
      return copied;
    }
  }

  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-copies]");
    if (!button) return;
    const status = button.previousElementSibling;
    clearTimeout(timers.get(button));
    status.textContent = "";
    const copied = await copy(JSON.parse(button.dataset.copies));
    button.focus({ preventScroll: true });
    status.classList.toggle("error", !copied);
    status.textContent = copied ? "✓ Copied" : "Not copied. Select the text and copy it.";
    if (copied) timers.set(button, setTimeout(() => (status.textContent = ""), SHOWN_FOR));
  });

  const offer = () => document.querySelectorAll(".copy[hidden]").forEach((each) => (each.hidden = false));
  document.addEventListener("htmx:load", offer);
  offer();
}
