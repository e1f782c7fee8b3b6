// Makes the parts of a one-file report behave as the site's pages: one at a time, behind its tabs.
// Without scripts they follow each other, and the tabs lead to them.
(() => {
  "use strict";

  function showTarget() {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1).split("?")[0]));
    const parts = [...document.querySelectorAll(".part:not(.print-only)")];
    const current = target?.closest(".part:not(.print-only)") ?? parts[0];
    for (const part of parts) part.classList.toggle("other-part", part !== current);
    if (target && target !== current) target.scrollIntoView();
    else scrollTo(0, 0);
  }

  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // Setting the hash also works in a notebook's frame, where following the link would leave the report.
    event.preventDefault();
    location.hash = link.getAttribute("href");
  });
  addEventListener("hashchange", showTarget);
  addEventListener("DOMContentLoaded", () => {
    for (const link of document.querySelectorAll("a[data-query]")) {
      link.setAttribute("href", `${link.getAttribute("href")}?${link.dataset.query}`);
    }
    showTarget();
  });
})();
