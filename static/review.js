// The review page and its blind mode: decide items, keep the decisions in this browser, download them.
// A classic script with no fetch, so that it works from file://.
(() => {
  "use strict";

  const review = document.getElementById("review");
  if (!review) return;
  const all = (selector, root = review) => [...root.querySelectorAll(selector)];
  const cards = all(".case");
  const { blind, study, menus } = JSON.parse(review.dataset.project);

  // A row has the columns of the download. A card's state has the project's `ruling`, if there is one, and
  // the rows that are `filed` on its item.

  const states = new Map(cards.map((card) => [card, JSON.parse(card.dataset.state)]));
  const keyOf = (row) => JSON.stringify([row.criterion, row.kind, row.item]);
  const choice = (row) => JSON.stringify([row?.label ?? "", row?.failure_mode ?? ""]);
  const content = (row) => JSON.stringify([choice(row), row.note, row.replaces]);

  // Drafts are all that was ever decided in this browser, so each download holds all that earlier ones did.
  // All pages on a disk may share one storage, so its name holds the site's folder, or the draw.

  const STORAGE = blind ? `judgeboard-labels:${study}` : `judgeboard-review:${new URL("..", location.href).pathname}:${study}`;
  const newBrowser = () => ({ id: `b${1e6 + (crypto.getRandomValues(new Uint32Array(1))[0] % 9e6)}`, downloads: 0 });
  let drafts = new Map();
  let browser = newBrowser();
  let stored = true;

  function withStorage(act) {
    try {
      if (stored) act(localStorage);
    } catch {
      stored = false;
      say("This browser keeps nothing for this page. Download your work before you leave it.");
    }
  }

  const load = () =>
    withStorage((storage) => {
      drafts = new Map(JSON.parse(storage.getItem(STORAGE) ?? "[]"));
      browser = JSON.parse(storage.getItem(`${STORAGE}:browser`)) ?? browser;
    });
  const save = () =>
    withStorage((storage) => {
      storage.setItem(`${STORAGE}:browser`, JSON.stringify(browser));
      storage.setItem(STORAGE, JSON.stringify([...drafts]));
    });
  const isEmpty = ({ row, downloaded }) => !(row.label || row.note || row.replaces || downloaded);
  const isUnsaved = (draft) => !isEmpty(draft) && draft.downloaded !== content(draft.row);
  const ownFiled = (card) => states.get(card).filed.find((row) => row.browser === browser.id);

  // The card's draft, unless the project has taken it in: then the project says what became of it.
  function pending(card) {
    const draft = drafts.get(keyOf(states.get(card)));
    if (!draft || isEmpty(draft)) return null;
    const filed = ownFiled(card);
    const built = filed && !isUnsaved(draft) && choice(filed) === choice(draft.row) && filed.replaces === (draft.row.replaces ?? "");
    return built ? null : draft.row;
  }

  function rowOf(card) {
    const { item, kind, criterion, ruling } = states.get(card);
    return pending(card) ?? { item, kind, criterion, label: "", failure_mode: "", note: "", ...ruling };
  }

  function change(card, fields) {
    load(); // Another tab may have decided something meanwhile.
    const { ruling, filed } = states.get(card);
    const row = { ...rowOf(card), ...fields };
    // A decision overrules the rows that its maker saw. A mere note on an open item overrules none.
    row.replaces = row.label || ruling ? filed.map(({ id }) => id).join(" ") : (ownFiled(card)?.replaces ?? "");
    keep(card, row);
  }

  function keep(card, row) {
    drafts.set(keyOf(row), { ...drafts.get(keyOf(row)), row });
    save();
    show(card);
    count();
  }

  function warnOfConflicts() {
    const conflicting = cards.filter((card) => {
      const [row, { ruling, filed }] = [pending(card), states.get(card)];
      const unseen = filed.some(({ id, browser: by }) => by !== browser.id && !row?.replaces?.includes(id));
      return row?.label && ruling && unseen && choice(row) !== choice(ruling);
    });
    const items = conflicting.map((card) => states.get(card).item).join(", ");
    if (items) say(`Someone else has since decided these otherwise. Decide them again, or your download reopens them: ${items}.`);
  }

  // The file

  // A spreadsheet runs text that starts so. An apostrophe stops it, and the build takes that off again.
  const FORMULA = /^'*\s*[=+\-@＝＋－＠]/;
  const field = (text = "") => `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
  const COLUMNS = blind
    ? ["item", "label", "failure_mode", "note", "criterion", "download"]
    : ["item", "label", "failure_mode", "kind", "note", "criterion", "replaces", "download"];

  function download() {
    load();
    const kept = [...drafts.values()].filter((draft) => !isEmpty(draft));
    if (!kept.length) return say("Nothing has been decided in this browser yet.");
    browser.downloads += 1;
    const rows = kept.map(({ row }) => ({ ...row, download: `${browser.id}-${browser.downloads}` }));
    const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => field(row[column])))];
    const file = new Blob(["\ufeff", ...lines.map((line) => `${line.join(",")}\r\n`)], { type: "text/csv" });
    const name = `${blind ? "labels" : "rulings"}-${browser.id}.csv`;
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    for (const draft of kept) draft.downloaded = content(draft.row);
    save();
    count();
    say(`Downloaded ${name}. It goes in the study's folder ${blind ? "labelled" : "rulings"}/.`);
  }

  // Another person's labels must not be seen or overwritten, so they are downloaded and then forgotten.
  function handOver() {
    load();
    if (!confirm("Clear this browser's labels, so that another person can start? Any that are not yet downloaded will be.")) return;
    if ([...drafts.values()].some(isUnsaved)) download();
    [drafts, browser, undoable.length, justDecided] = [new Map(), newBrowser(), 0, null];
    save();
    refresh();
    visit(cards[0]);
  }

  // The page

  const choiceOf = (value) => {
    const [label, failure_mode] = value ? JSON.parse(value) : ["", ""];
    return { label, failure_mode };
  };

  function show(card) {
    const row = rowOf(card);
    const isChosen = (value) => choice(choiceOf(value)) === choice(row);
    const radios = all("[type=radio]", card);
    radios.forEach((radio) => (radio.checked = isChosen(radio.value)));
    const menu = card.querySelector("select");
    if (menu && row.label && !radios.some((radio) => radio.checked)) {
      fill(menu, row.criterion);
      menu.selectedIndex = [...menu.options].findIndex((option) => isChosen(option.value));
    } else if (menu) menu.selectedIndex = 0;
    const [note, number] = [card.querySelector("textarea"), card.querySelector("[type=number]")];
    if (note.value.trim() !== row.note) note.value = row.note;
    if (number && number.value !== row.label) number.value = row.label;
    const state = card.querySelector(".status");
    state.textContent = !row.label ? "open" : blind ? "labelled" : pending(card) ? "decided here" : "in the project";
    state.className = `status ${row.label ? "good" : "warn"}`;
  }

  // A long list of labels is in the page once, and reaches a menu only when that is used.
  function fill(menu, criterion) {
    if (menu.length > 1) return;
    for (const [text, ...label] of menus[criterion]) menu.add(new Option(text, JSON.stringify(label)));
  }

  function count() {
    const done = cards.filter((card) => rowOf(card).label).length;
    const unsaved = [...drafts.values()].filter(isUnsaved).length;
    const waiting = unsaved ? `; ${unsaved} not downloaded` : "";
    document.getElementById("review-count").textContent = `${done} of ${cards.length} ${blind ? "labelled" : "decided"}${waiting}`;
  }

  // The keys act on the current card, which is always in view. A decision moves on to the next card, so
  // until the person moves again, u and n go back to the card that was just decided.

  const bar = review.querySelector(".review-bar");
  const undoable = [];
  let current = null;
  let justDecided = null;

  function select(card) {
    if (card === current) return;
    current?.classList.remove("current");
    [current, justDecided] = [card, null];
    card.classList.add("current");
  }

  function isInView(card) {
    const { top, bottom, height } = card.getBoundingClientRect();
    const visible = Math.min(bottom, innerHeight) - Math.max(top, bar.getBoundingClientRect().bottom);
    return visible >= Math.min(height / 2, innerHeight / 4);
  }

  // A notice makes the bar taller, which must not push the current card out of view.
  function say(text) {
    const wasInView = current && isInView(current);
    document.getElementById("review-notice").textContent = text;
    if (wasInView && !isInView(current)) visit(current);
  }

  function followScroll() {
    const seen = !isInView(current) && cards.find(isInView);
    if (seen) select(seen);
  }

  function visit(card) {
    if (!card) return;
    card.focus({ preventScroll: true });
    select(card);
    scrollBy({ top: card.getBoundingClientRect().top - bar.offsetHeight - 12, behavior: "instant" });
  }

  const step = (by) => visit(cards[cards.indexOf(current) + by]);

  function advance() {
    const [from, place] = [current, cards.indexOf(current)];
    const next = [...cards.slice(place + 1), ...cards.slice(0, place)].find((card) => !rowOf(card).label);
    say(next ? "" : "Everything here is decided. Press d to download.");
    if (!stored) say("This browser keeps nothing for this page. Download your work before you leave it.");
    visit(next);
    justDecided = from;
  }

  function choose(radio) {
    if (rowOf(current).label && !pending(current)) return say("The project has a decision on this item. Press u to take it back first.");
    undoable.push([current, drafts.get(keyOf(states.get(current)))?.row]);
    change(current, choiceOf(radio.value));
    advance();
  }

  function undo() {
    say("");
    if (!justDecided && rowOf(current).label) return change(current, choiceOf(""));
    if (!undoable.length) return;
    const [card, before] = undoable.pop();
    load();
    if (before) keep(card, { ...before, note: rowOf(card).note });
    else change(card, choiceOf(""));
    visit(card);
    justDecided = null;
  }

  let onLeavingField = null;

  function writeNote(card) {
    onLeavingField = card === current ? null : advance;
    visit(card);
    card.querySelector("textarea").focus();
  }

  const KEYS = {
    j: () => step(1),
    k: () => step(-1),
    n: (event) => writeNote((!event.shiftKey && justDecided) || current),
    o: () => current.querySelector("select, [type=number]")?.focus(),
    u: undo,
  };

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !current) return;
    if (event.target.matches("textarea, select, input:not([type=radio])")) {
      const card = event.target.closest(".case");
      if (card && event.key === "Enter" && !event.target.matches("textarea")) onLeavingField = advance;
      else if (!card || event.key !== "Escape") return;
      event.preventDefault();
      const then = onLeavingField;
      card.focus();
      return then?.();
    }
    followScroll();
    const key = event.key.toLowerCase();
    const radio = all("[type=radio]", current).find((each) => each.dataset.key === key);
    if (!radio && !Object.hasOwn(KEYS, key) && key !== "d") return;
    event.preventDefault();
    if (event.repeat && !"jk".includes(key)) return; // A key held down must not decide items unseen.
    if (key === "d") download();
    else if (!isInView(current)) visit(current);
    else if (radio) choose(radio);
    else KEYS[key](event);
  }

  for (const card of cards) {
    card.addEventListener("focusin", ({ target }) => {
      select(card);
      if (target.matches("select")) fill(target, states.get(card).criterion);
    });
    card.addEventListener("focusout", ({ target }) => target !== card && (onLeavingField = null));
    card.addEventListener("pointerdown", () => (justDecided = null));
    card.addEventListener("input", ({ target }) => {
      if (target.matches("textarea")) change(card, { note: target.value.trim() });
      else change(card, target.matches("[type=number]") ? { label: target.value } : choiceOf(target.value));
    });
    card.querySelector("button").addEventListener("click", () => change(card, choiceOf("")));
  }
  document.getElementById("review-download").addEventListener("click", download);
  document.getElementById("review-hand-over")?.addEventListener("click", handOver);
  document.addEventListener("keydown", onKey);
  addEventListener("scroll", () => current && followScroll(), { passive: true });
  addEventListener("beforeunload", (event) => {
    if (!stored && [...drafts.values()].some(isUnsaved)) event.preventDefault();
  });

  function refresh() {
    load();
    cards.forEach(show);
    count();
  }

  addEventListener("storage", (event) => event.key === STORAGE && refresh());
  refresh();
  save();
  warnOfConflicts();
  all("[data-scripted]").forEach((part) => (part.hidden = false));
  // After a rebuild the cards are in another order, so the old place on the page means nothing.
  history.scrollRestoration = "manual";
  const start = cards.find((card) => card.matches(":target")) ?? cards.find((card) => !rowOf(card).label) ?? cards[0];
  if (start) select(start);
  if (start && start !== cards[0]) visit(start);
  // A key acts only on a card in view. A blind page stays at its top, where the guidelines are.
  else if (start && !blind && !isInView(start)) start.scrollIntoView({ block: "nearest", behavior: "instant" });
})();
