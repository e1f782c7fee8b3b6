// Sorting, filters, boards, search and copy buttons. Every page is complete without them.
// A classic script with no fetch, so that it works from file://.
(() => {
  "use strict";

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const query = () => new URLSearchParams(location.search);
  const slug = (text) => text.trim().toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");

  // The address holds the view. Each of these functions shows its part of it, on load and after Back.
  const restorers = [];
  const restore = () => restorers.forEach((restorer) => restorer());

  function remember(name, value) {
    // A report in a notebook's frame has no address that could be rewritten.
    if (!/^(https?|file):$/.test(location.protocol)) return;
    const address = new URL(location.href);
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
    history.replaceState(history.state, "", address);
  }

  // Sorting

  const collator = new Intl.Collator("en", { numeric: true });
  const TONES = ["good", "warn", "bad", "neutral"];

  function sortKey(cell) {
    if ("absent" in cell.dataset) return null;
    const text = cell.dataset.value ?? cell.textContent.trim();
    if (!text) return null;
    const status = cell.matches(".num, [data-value]") ? null : cell.querySelector(".status");
    if (status) return `${TONES.findIndex((tone) => status.classList.contains(tone))} ${text}`;
    const digits = cell.matches(".num") ? text.replace("−", "-").replaceAll(",", "").match(/-?[\d.]+(e[-+]?\d+)?/i) : null;
    const number = Number(digits ? digits[0] : text);
    return Number.isNaN(number) ? text : number;
  }

  function compare(a, b, direction) {
    if (a === null || b === null) return (a === null) - (b === null); // Unknown is last, either way.
    if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
    return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
  }

  // A click on a heading's words sorts, so its link to the methods moves to a small mark beside them.
  function moveTermAside(head) {
    for (const term of all("a.term", head)) {
      term.before(term.textContent);
      term.setAttribute("aria-label", `What “${term.textContent}” means`);
      term.title = term.getAttribute("aria-label");
      term.replaceChildren();
      term.classList.add("explain", "screen-only");
    }
  }

  // The address names the column, as in ?sort.TABLE=rank, or =-rank for descending.
  function makeSortable(table) {
    const heads = [...table.tHead.rows[0].cells];
    const rows = [...table.tBodies[0].rows];
    const [ordinary, apart] = [false, true].map((isApart) => rows.filter((row) => row.matches(".apart") === isApart));
    const titles = heads.map((head) => slug(head.textContent));
    const names = titles.map((title, column) => (title && titles.indexOf(title) === column ? title : `${title}.${column}`));
    const parameter = `sort.${table.id}`;
    let current = "";
    const sortBy = (order) => {
      if (order === current) return;
      current = order;
      const direction = order.startsWith("-") ? -1 : 1;
      const column = names.indexOf(order.replace(/^-/, ""));
      heads.forEach((head) => head.removeAttribute("aria-sort"));
      if (column < 0) return table.tBodies[0].append(...rows);
      heads[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      const keyed = ordinary.map((row) => [sortKey(row.cells[column]), row]);
      keyed.sort(([a], [b]) => compare(a, b, direction));
      table.tBodies[0].append(...keyed.map(([, row]) => row), ...apart);
    };
    heads.forEach((head, column) => {
      if (head.matches(".plot")) return;
      const button = element("button", { type: "button", className: "sort" });
      button.setAttribute("aria-label", `Sort by ${head.textContent.trim()}`);
      moveTermAside(head);
      head.append(button);
      head.addEventListener("click", (event) => {
        if (event.target.closest("a")) return;
        sortBy(current === names[column] ? `-${names[column]}` : names[column]);
        remember(parameter, current);
      });
    });
    restorers.push(() => sortBy(query().get(parameter) ?? ""));
  }

  // A frame says when more of its table lies to the right.

  function markOverflow(frame) {
    const mark = () => frame.classList.toggle("has-more", frame.scrollWidth - frame.clientWidth - frame.scrollLeft > 4);
    frame.addEventListener("scroll", mark, { passive: true });
    new ResizeObserver(mark).observe(frame);
  }

  // The leaderboard shows the board that the fragment names, or else its first.

  function makeBoards(container) {
    const boards = all(".board", container);
    restorers.push(() => {
      const target = document.getElementById(location.hash.slice(1));
      const current = boards.find((board) => board.contains(target)) ?? boards[0];
      const wasHidden = current.matches(".other-board");
      for (const board of boards) board.classList.toggle("other-board", board !== current);
      for (const link of all(".board-list a", container)) link.setAttribute("aria-current", link.hash === `#${current.id}`);
      const chosen = container.querySelector(".board-list [aria-current=true]");
      const list = chosen?.closest(".board-list");
      if (list && (chosen.offsetTop < list.scrollTop || chosen.offsetTop + chosen.offsetHeight > list.scrollTop + list.clientHeight)) {
        list.scrollTop = chosen.offsetTop;
      }
      if (wasHidden) target?.scrollIntoView();
    });
  }

  // Filters

  function makeFilters(form) {
    const lists = form.dataset.filters.split(" ").map((id) => document.getElementById(id)).filter(Boolean);
    const entries = lists.flatMap((list) => [...(list.tBodies ? list.tBodies[0] : list).children]);
    const menus = all("select", form);
    const count = (some) => new Set(some.map((entry) => entry.dataset.facetKey ?? entry)).size;
    const apply = () => {
      for (const entry of entries) {
        entry.hidden = menus.some((menu) => menu.value && entry.getAttribute(`data-facet-${menu.name}`) !== menu.value);
      }
      const inView = entries.filter((entry) => !entry.closest(".other-board"));
      const [shown, total] = [count(inView.filter((entry) => !entry.hidden)), count(inView)];
      const noun = form.dataset.noun ? ` ${form.dataset.noun}${total === 1 ? "" : "s"}` : "";
      form.querySelector("output").textContent = shown ? `${shown} of ${total}${noun} shown` : "Nothing matches these filters.";
      form.classList.toggle("narrowed", shown < total);
    };
    form.addEventListener("change", ({ target }) => {
      remember(target.name, target.value);
      apply();
    });
    form.hidden = false;
    restorers.push(() => {
      for (const menu of menus) {
        menu.value = query().get(menu.name) ?? "";
        if (menu.selectedIndex < 0) menu.value = "";
      }
      apply();
    });
  }

  // Text to copy. Browsers offer the clipboard only to a disk, to localhost and over HTTPS.

  function makeCopyable(block) {
    const button = element("button", { type: "button", className: "copy screen-only", textContent: "Copy", ariaLive: "polite" });
    button.addEventListener("click", async () => {
      getSelection().selectAllChildren(block);
      button.textContent = await navigator.clipboard.writeText(block.textContent).then(() => "Copied", () => "Selected");
    });
    button.addEventListener("blur", () => (button.textContent = "Copy"));
    block.after(button);
  }

  // From a disk, a link's `download` name is ignored unless the link holds the file itself.

  function embedBadge(badge) {
    const svg = new XMLSerializer().serializeToString(badge.querySelector("svg"));
    badge.querySelector("a[download$='.svg']").href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  }

  // Search, over the index that search-index.js brings

  const MOST_RESULTS = 100;
  const fold = (text) =>
    text.replace(/[‘’ʼ´`]/g, "'").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
      .replace(/[“”„]/g, '"').replace(/[‐–—−]/g, "-");

  // Higher is better: the page's own name, whole words of its title, parts of its title, and its text.
  function relevance(page, phrase, words) {
    if (page.names.includes(phrase)) return 4;
    if (words.every((word) => slug(word) && page.titleWords.includes(`-${slug(word)}-`))) return page.kind === "Method" ? 2.5 : 2;
    return words.filter((word) => page.names.some((name) => name.includes(word))).length / words.length;
  }

  // A study's result: the item whose id is the phrase, or else those whose ids contain it.
  function itemResults(study, phrase) {
    const matches = study.folded.flatMap((id, index) => (id.includes(phrase) ? [index] : []));
    if (!matches.length) return [];
    const exact = matches.find((index) => study.folded[index] === phrase);
    const title = study.ids[exact ?? matches[0]];
    const others = exact === undefined ? matches.length - 1 : 0;
    return [{
      path: `${study.path}?${new URLSearchParams({ q: others ? phrase : title })}`,
      title: others ? `${title} and ${others.toLocaleString("en")} more` : title,
      kind: "Item",
      lead: `In “${study.title}”.`,
      score: exact === undefined ? 0.1 : 3,
    }];
  }

  function makeSearch(results, index) {
    const input = document.querySelector("[role=search] input");
    const pages = index.pages.map((page) => ({
      ...page,
      names: [fold(page.title), fold(page.id)],
      titleWords: `-${slug(fold(page.title))}-`,
    }));
    const vocabulary = index.words.map(([word, gaps]) => [fold(word), gaps]);
    // The pages that have `part` in their name or in any word.
    const holders = (part) => {
      const found = new Set(pages.filter((page) => page.names.some((name) => name.includes(part))));
      for (const [word, gaps] of vocabulary) {
        let number = 0;
        if (word.includes(part)) for (const gap of gaps) found.add(pages[(number += gap)]);
      }
      return found;
    };
    const studies = index.items.map((study) => ({ ...study, ids: study.ids.split("\n"), folded: fold(study.ids).split("\n") }));
    const hit = (page) => {
      const item = element("li");
      item.append(
        element("p", { className: "kicker", textContent: page.kind }),
        element("a", { href: page.path, textContent: page.title }),
        element("p", { className: "note", textContent: page.lead }),
      );
      return item;
    };
    const find = (words, phrase = words.join(" ")) => [
      ...words
        .map(holders)
        .reduce((left, found) => left.filter((page) => found.has(page)), pages)
        .map((page) => ({ ...page, score: relevance(page, phrase, words) })),
      ...studies.flatMap((study) => itemResults(study, phrase)),
    ];
    const search = () => {
      const words = fold(input.value).split(/\s+/).filter(Boolean);
      const found = words.length ? find(words).sort((a, b) => b.score - a.score) : [];
      results.replaceChildren(...found.slice(0, MOST_RESULTS).map(hit));
      const rest = found.length > MOST_RESULTS ? ` The first ${MOST_RESULTS} are shown.` : "";
      const count = `${found.length || "No"} ${found.length > 1 ? "pages match" : "page matches"} “${input.value}”.${rest}`;
      document.getElementById("search-count").textContent = words.length ? count : "";
      document.getElementById("all-pages").hidden = found.length > 0;
    };
    input.addEventListener("input", () => {
      remember("q", input.value);
      search();
    });
    restorers.push(() => {
      input.value = query().get("q") ?? "";
      search();
    });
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
  addEventListener("popstate", restore);
  addEventListener("DOMContentLoaded", () => {
    all(".boards").forEach(makeBoards);
    all(".table > .frame").forEach(markOverflow);
    if (navigator.clipboard) all("[data-copy]").forEach(makeCopyable);
    all("table[data-sortable]").forEach(makeSortable);
    all("form[data-filters]").forEach(makeFilters);
    if (location.protocol === "file:") all(".badge:has(a[download$='.svg'])").forEach(embedBadge);
    if (window.searchIndex) makeSearch(document.getElementById("search-results"), window.searchIndex);
    restore();
    revealTarget();
  });
})();
