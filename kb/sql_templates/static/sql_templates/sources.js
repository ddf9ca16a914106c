// A box in a table's head ticks every box below it.
"use strict";

{
  const reveal = () => document.querySelectorAll("[data-tick-all]").forEach((box) => (box.hidden = false));
  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-tick-all]")) return;
    for (const box of target.closest("table").querySelectorAll('tbody [type="checkbox"]')) box.checked = target.checked;
  });
  document.addEventListener("htmx:load", reveal);
  reveal();
}
