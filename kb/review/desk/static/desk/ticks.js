// Ticks on a list's rows: one box for all of them, a count, and ticks that outlast a fresh list.
"use strict";

{
  const boxes = () => [...document.querySelectorAll("input[name=chosen]")];
  // The id and the hash, so that a row whose content changed loses its tick.
  const seen = (box) => box.value.split(":", 2).join(":");
  let ticked = new Set();

  function recount() {
    const chosen = boxes().filter((box) => box.checked);
    ticked = new Set(chosen.map(seen));
    for (const count of document.querySelectorAll("[data-ticked]")) count.textContent = `(${chosen.length})`;
    const all = document.getElementById("tick-all");
    if (!all) return;
    all.closest("label").hidden = false;
    all.checked = chosen.length > 0 && boxes().every((box) => box.checked || "careful" in box.dataset);
  }

  document.addEventListener("change", ({ target }) => {
    if (target.id === "tick-all") {
      for (const box of boxes()) box.checked = target.checked && (box.checked || !("careful" in box.dataset));
    }
    if (target.id === "tick-all" || target.name === "chosen") recount();
  });

  document.addEventListener("deskChanged", ({ detail }) => detail.ticked && ticked.clear());

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id !== "results") return;
    for (const box of boxes()) box.checked = ticked.has(seen(box));
    recount();
  });

  recount();
}
