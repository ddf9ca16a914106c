document.addEventListener("keydown", (event) => {
  if (event.target.id === "question" && event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.successful || detail.target.id !== "turns") return;
  const box = document.getElementById("question");
  // Whatever was typed while waiting stays.
  if (box.value === detail.requestConfig.parameters.question) box.value = "";
  box.focus({ preventScroll: true });
  detail.target.lastElementChild.scrollIntoView({ block: "nearest" });
});
