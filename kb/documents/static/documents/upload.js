// Improvements only: the form works without this file.
"use strict";

{
  const input = document.querySelector("[data-most-files]");
  const most = Number(input.dataset.mostFiles);
  input.addEventListener("change", () => {
    const count = input.files.length;
    input.setCustomValidity(count > most ? `Choose up to ${most} files at once. You chose ${count}.` : "");
  });

  const sending = (shown) => () => {
    document.getElementById("sending").hidden = !shown;
    input.form.querySelector("button").disabled = shown;
  };
  input.form.addEventListener("submit", sending(true));
  window.addEventListener("pageshow", sending(false));
}
