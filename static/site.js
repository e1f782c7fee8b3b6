// Sorting, filters and search. Every page is complete without them.
// A classic script with no fetch, so that it works from file://.
(() => {
  "use strict";

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const query = () => new URLSearchParams(location.search);

  function remember(name, value) {
    const address = new URL(location.href);
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
    history.replaceState(null, "", address);
  }

  // Sorting

  const collator = new Intl.Collator("en", { numeric: true });

  function sortKey(cell) {
    if ("absent" in cell.dataset) return null;
    const text = cell.dataset.value ?? cell.textContent.trim();
    if (!text) return null;
    const digits = cell.matches(".num") ? text.replace("−", "-").replaceAll(",", "").match(/-?[\d.]+(e[-+]?\d+)?/i) : null;
    const number = Number(digits ? digits[0] : text);
    return Number.isNaN(number) ? text : number;
  }

  function compare(a, b, direction) {
    if (a === null || b === null) return (a === null) - (b === null); // Unknown is last, either way.
    if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
    return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
  }

  function makeSortable(table) {
    const heads = [...table.tHead.rows[0].cells];
    const rows = [...table.tBodies[0].rows];
    const apart = rows.filter((row) => row.matches(".apart"));
    heads.forEach((head, column) => {
      if (head.matches(".plot")) return;
      const button = element("button", { type: "button", className: "sort" });
      button.setAttribute("aria-label", `Sort by ${head.textContent.trim()}`);
      head.append(button);
      head.addEventListener("click", (event) => {
        if (event.target.closest("a")) return;
        const direction = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        heads.forEach((other) => other.removeAttribute("aria-sort"));
        head.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
        const keyed = rows.filter((row) => !apart.includes(row)).map((row) => [sortKey(row.cells[column]), row]);
        keyed.sort(([a], [b]) => compare(a, b, direction));
        table.tBodies[0].append(...keyed.map(([, row]) => row), ...apart);
      });
    });
  }

  // Filters, kept in the address

  function makeFilters(form) {
    const lists = form.dataset.filters.split(" ").map((id) => document.getElementById(id)).filter(Boolean);
    const entries = lists.flatMap((list) => [...(list.tBodies ? list.tBodies[0] : list).children]);
    const menus = all("select", form);
    const apply = () => {
      for (const entry of entries) {
        entry.hidden = menus.some((menu) => menu.value && entry.getAttribute(`data-facet-${menu.name}`) !== menu.value);
      }
      const shown = entries.filter((entry) => !entry.hidden).length;
      form.querySelector("output").textContent = shown ? `${shown} of ${entries.length} shown` : "Nothing matches these filters.";
      form.classList.toggle("narrowed", shown < entries.length);
    };
    for (const menu of menus) {
      menu.value = query().get(menu.name) ?? "";
      if (menu.selectedIndex < 0) menu.value = "";
      menu.addEventListener("change", () => {
        remember(menu.name, menu.value);
        apply();
      });
    }
    form.hidden = false;
    apply();
  }

  // Search, over the index that search-index.js brings

  const MOST_RESULTS = 100;
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

  function makeSearch(results, index) {
    const input = document.querySelector("[role=search] input");
    const pages = index.map((page) => ({ ...page, name: fold(page.title), text: fold(`${page.title} ${page.words}`) }));
    const hit = (page) => {
      const item = element("li");
      item.append(
        element("p", { className: "kicker", textContent: page.kind }),
        element("a", { href: page.path, textContent: page.title }),
        element("p", { className: "note", textContent: page.lead }),
      );
      return item;
    };
    const search = () => {
      const words = fold(input.value).split(/\s+/).filter(Boolean);
      const inTitle = (page) => words.filter((word) => page.name.includes(word)).length;
      const found = words.length ? pages.filter((page) => words.every((word) => page.text.includes(word))) : [];
      found.sort((a, b) => inTitle(b) - inTitle(a));
      results.replaceChildren(...found.slice(0, MOST_RESULTS).map(hit));
      const rest = found.length > MOST_RESULTS ? ` The first ${MOST_RESULTS} are shown.` : "";
      const count = `${found.length || "No"} ${found.length > 1 ? "pages match" : "page matches"} “${input.value}”.${rest}`;
      document.getElementById("search-count").textContent = words.length ? count : "";
      document.getElementById("all-pages").hidden = found.length > 0;
    };
    input.value = query().get("q") ?? "";
    input.addEventListener("input", () => {
      remember("q", input.value);
      search();
    });
    search();
  }

  // Folded parts open for a link that leads into them, and on paper.

  function revealTarget() {
    const target = document.querySelector(":target");
    let folded = target?.closest("details:not([open])");
    if (!folded) return;
    for (; folded; folded = folded.closest("details:not([open])")) folded.open = true;
    target.scrollIntoView();
  }

  addEventListener("beforeprint", () => {
    const folded = all("details:not([open])");
    folded.forEach((details) => (details.open = true));
    addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
  });
  addEventListener("hashchange", revealTarget);
  addEventListener("DOMContentLoaded", () => {
    all("table[data-sortable]").forEach(makeSortable);
    all("form[data-filters]").forEach(makeFilters);
    if (window.searchIndex) makeSearch(document.getElementById("search-results"), window.searchIndex);
    revealTarget();
  });
})();
