// A sign-in link keeps its secret after the #. This posts it, and takes it out of the address bar.
"use strict";

addEventListener("hashchange", () => location.hash !== "#main" && location.reload());

if (location.hash && document.getElementById("follow-link")) {
  const form = document.getElementById("follow-link");
  form.elements.secret.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  form.submit();
}
