// The review page: decide items by keyboard, keep the decisions in this browser, download rulings.csv.
// A classic script with no fetch, so that it works from file://.
(() => {
  "use strict";

  const review = document.getElementById("review");
  if (!review) return;
  const all = (selector, root = review) => [...root.querySelectorAll(selector)];
  const cards = all(".case");
  const { study, criterion, rows, labels } = JSON.parse(review.dataset.project);
  const say = (text) => (document.getElementById("review-notice").textContent = text);

  // A row is {item, label, failure_mode, kind, note, criterion}, as in rulings.csv.

  const COLUMNS = ["item", "label", "failure_mode", "kind", "note", "criterion"];
  const keyOf = (row) => JSON.stringify([row.criterion, row.kind, row.item]);
  const content = (row) => (row?.label ? JSON.stringify([row.label, row.failure_mode, row.note]) : "");
  const asRow = (values) => Object.fromEntries(COLUMNS.map((column, place) => [column, values[place]]));
  const inProject = new Map(rows.map(asRow).map((row) => [keyOf(row), row]));
  const blankRow = (card) => asRow([JSON.parse(card.dataset.item), "", "", card.dataset.kind, "", criterion]);
  const onPage = new Set(cards.map((card) => keyOf(blankRow(card))));

  // Drafts: what was decided here and is not yet in the project. Each remembers the row that it replaces.
  // All pages on a disk may share one storage, so its name holds the site's folder.

  const STORAGE = `judgeboard-review:${new URL("..", location.href).pathname}:${study}`;
  let drafts = new Map();
  let stored = true;

  function withStorage(act) {
    try {
      if (stored) act(localStorage);
    } catch {
      stored = false;
      say("This browser keeps nothing for this page. Download your rulings before you leave it.");
    }
  }

  const load = () => withStorage((storage) => (drafts = new Map(JSON.parse(storage.getItem(STORAGE) ?? "[]"))));
  const save = () => withStorage((storage) => storage.setItem(STORAGE, JSON.stringify([...drafts])));
  const rowOf = (card) => {
    const key = keyOf(blankRow(card));
    return drafts.get(key)?.row ?? inProject.get(key) ?? blankRow(card);
  };

  function change(card, fields) {
    load(); // Another tab may have decided something meanwhile.
    const row = { ...rowOf(card), ...fields };
    const key = keyOf(row);
    drafts.set(key, { ...drafts.get(key), row, replaces: content(inProject.get(key)) });
    save();
    show(card);
    count();
  }

  // After a build, a draft is done with if the project has it, or has since got someone else's decision.
  function reconcile() {
    const overruled = [];
    for (const [key, draft] of drafts) {
      const now = content(inProject.get(key));
      if (now === content(draft.row) && (now || !draft.row.note)) drafts.delete(key);
      else if (now === draft.replaces) continue;
      else if (now === draft.downloaded) draft.replaces = now;
      else if (drafts.delete(key)) overruled.push(draft.row.item);
    }
    if (overruled.length) say(`The project now decides these otherwise than you did here, and stands: ${overruled.join(", ")}.`);
    save();
  }

  // The file

  // A spreadsheet runs text that starts so. An apostrophe stops it, and the build takes that off again.
  const FORMULA = /^'*\s*[=+\-@＝＋－＠]/;
  const field = (text) => `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
  const usable = () => [...drafts].filter(([key, { row }]) => onPage.has(key) || row.criterion !== criterion);

  function decided() {
    const merged = new Map([...inProject, ...usable().map(([key, draft]) => [key, draft.row])]);
    return [...merged.values()].filter((row) => row.label);
  }

  function download() {
    load();
    const kept = decided();
    const columns = criterion || kept.some((row) => row.criterion) ? COLUMNS : COLUMNS.slice(0, -1);
    const lines = [columns, ...kept.map((row) => columns.map((column) => field(row[column])))];
    const file = new Blob(["\ufeff", ...lines.map((line) => `${line.join(",")}\r\n`)], { type: "text/csv" });
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "rulings.csv" });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    for (const [, draft] of usable()) draft.downloaded = content(draft.row);
    save();
    say(`Downloaded ${kept.length} ${kept.length === 1 ? "row" : "rows"}. Put the file in the study's folder, and build again.`);
  }

  // The page

  const choiceOf = (value) => {
    const [label, failure_mode] = value ? JSON.parse(value) : ["", ""];
    return { label, failure_mode };
  };

  function show(card) {
    const row = rowOf(card);
    const isChosen = (value) => content({ ...row, ...choiceOf(value) }) === content(row);
    const radios = all("[type=radio]", card);
    radios.forEach((radio) => (radio.checked = isChosen(radio.value)));
    const menu = card.querySelector("select");
    if (menu && row.label && !radios.some((radio) => radio.checked)) {
      fill(menu);
      menu.selectedIndex = [...menu.options].findIndex((option) => isChosen(option.value));
    } else if (menu) menu.selectedIndex = 0;
    const note = card.querySelector("textarea");
    if (note.value.trim() !== row.note) note.value = row.note;
    const state = card.querySelector(".status");
    const built = content(row) === content(inProject.get(keyOf(row)));
    state.textContent = !row.label ? "open" : built ? "in the project" : "decided here";
    state.className = `status ${row.label ? "good" : "warn"}`;
  }

  // A long list of labels is in the page once, and reaches a menu only when that is used.
  function fill(menu) {
    if (menu.length > 1) return;
    for (const [text, ...label] of labels) menu.add(new Option(text, JSON.stringify(label)));
  }

  function count() {
    const done = cards.filter((card) => rowOf(card).label).length;
    const fresh = usable().filter(([key, { row }]) => content(row) !== content(inProject.get(key))).length;
    const waiting = fresh ? `; ${fresh} not yet in the project` : "";
    document.getElementById("review-count").textContent = `${done} of ${cards.length} decided${waiting}`;
  }

  let current = null;

  function select(card) {
    current?.classList.remove("current");
    current = card;
    card.classList.add("current");
  }

  function visit(card) {
    if (!card) return;
    card.focus({ preventScroll: true });
    card.scrollIntoView();
  }

  const step = (by) => visit(cards[cards.indexOf(current) + by]);

  function advance() {
    const place = cards.indexOf(current);
    const next = [...cards.slice(place + 1), ...cards.slice(0, place)].find((card) => !rowOf(card).label);
    visit(next);
    if (!next) say("Everything here is decided. Press d to download rulings.csv.");
  }

  function choose(number) {
    const radio = all("[type=radio]", current)[number - 1];
    if (!radio) return;
    change(current, choiceOf(radio.value));
    advance();
  }

  const KEYS = {
    j: () => step(1),
    k: () => step(-1),
    n: () => current.querySelector("textarea").focus(),
    o: () => current.querySelector("select")?.focus(),
    u: () => change(current, choiceOf("")),
    d: download,
  };

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !current) return;
    if (event.target.matches("textarea, select, input:not([type=radio])")) {
      if (event.key === "Escape") event.target.closest(".case")?.focus();
      return;
    }
    const isLabel = /^[1-9]$/.test(event.key);
    const act = isLabel ? () => choose(Number(event.key)) : KEYS[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    if (!(isLabel && event.repeat)) act(); // A key held down must not decide items unseen.
  }

  for (const card of cards) {
    card.addEventListener("focusin", (event) => {
      select(card);
      if (event.target.matches("select")) fill(event.target);
    });
    card.addEventListener("input", ({ target }) => {
      change(card, target.matches("textarea") ? { note: target.value.trim() } : choiceOf(target.value));
    });
    card.querySelector("button").addEventListener("click", () => change(card, choiceOf("")));
  }
  document.getElementById("review-download").addEventListener("click", download);
  document.addEventListener("keydown", onKey);
  addEventListener("beforeunload", (event) => {
    const unsaved = [...drafts.values()].some((draft) => draft.downloaded !== content(draft.row));
    if (!stored && unsaved) event.preventDefault();
  });

  function refresh() {
    load();
    cards.forEach(show);
    count();
  }

  addEventListener("storage", (event) => event.key === STORAGE && refresh());
  load();
  reconcile();
  refresh();
  all("[data-scripted]").forEach((part) => (part.hidden = false));
  const start = cards.find((card) => card.matches(":target")) ?? cards.find((card) => !rowOf(card).label) ?? cards[0];
  if (start) select(start);
  if (start && start !== cards[0]) visit(start);
})();
