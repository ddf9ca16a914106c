// Improvements only: every page works without this file.
"use strict";

{
  const LONG_LIST = 8;
  const clock = new Intl.DateTimeFormat("en-GB", {
    day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit",
  });

  function showLocalTime(time) {
    time.title = time.textContent;
    time.textContent = clock.format(new Date(time.dateTime));
    time.removeAttribute("data-local");
  }

  function addFilter(choices) {
    const labels = [...choices.querySelectorAll("label")];
    if (labels.length <= LONG_LIST) return;
    choices.classList.add("long");
    const filter = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter this list" });
    filter.setAttribute("aria-label", "Filter this list");
    filter.addEventListener("input", () => {
      const wanted = filter.value.trim().toLowerCase();
      for (const label of labels) label.hidden = !label.textContent.toLowerCase().includes(wanted);
    });
    filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    const count = Object.assign(document.createElement("p"), { className: "help" });
    const recount = () => {
      count.textContent = `${choices.querySelectorAll(":checked").length} of ${labels.length} ticked`;
    };
    choices.addEventListener("change", recount);
    recount();
    choices.before(filter);
    choices.after(count);
  }

  function improve() {
    document.querySelectorAll("time[data-local]").forEach(showLocalTime);
    document.querySelectorAll(".choices:not(.long)").forEach(addFilter);
    document.querySelectorAll("[data-copy][hidden]").forEach((button) => (button.hidden = false));
  }

  document.addEventListener("click", async (event) => {
    const button = event.target.closest("[data-copy]");
    if (!button) return;
    const input = document.getElementById(button.dataset.copy);
    input.select();
    try {
      await navigator.clipboard.writeText(input.value);
      button.textContent = "Copied";
    } catch {
      // Browsers offer no clipboard over plain HTTP.
      button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
    }
  });

  // Once a session has ended, a fragment's request lands on the sign-in page, which must not be swapped in.
  document.addEventListener("htmx:beforeSwap", (event) => {
    if (event.detail.xhr.getResponseHeader("X-Sign-In")) {
      event.detail.shouldSwap = false;
      location.reload();
    }
  });

  const warn = (shown) => () => (document.getElementById("connection-lost").hidden = !shown);
  document.addEventListener("htmx:sendError", warn(true));
  document.addEventListener("htmx:responseError", warn(true));
  document.addEventListener("htmx:afterSwap", warn(false));
  document.addEventListener("htmx:load", improve);
  improve();
  document.querySelector('[aria-invalid="true"]')?.focus();
}
