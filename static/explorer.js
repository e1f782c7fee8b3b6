// The item explorer. Its data comes in chunks, which site_builder/site/ensembles/explorer.py describes.
//
// The filters live in the address:
//   show            a set of items, such as "tie". With a judge, "miss", "disputed" and "failed" are that judge's
//   judge, vote     items that this judge was asked, and its label
//   against, other  items that a second judge answered too, and that one's label
//   truth, slice    the true label, and the slice
//   q               text in an item's id, words or rationales
(() => {
  "use strict";

  const NONE = -1;
  const PAGE_SIZE = 25;
  const FEW_JUDGES = 8;
  const FAILED = "failed-vote";

  const element = (tag, className = "", ...children) => {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children.filter(Boolean));
    return made;
  };
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase();

  // Loading

  const waiting = new Map();
  window.receiveChunk = (name, chunk) => waiting.get(name)(chunk);

  /** Gives a function from a chunk's name to a promise of it, or of null if it is missing. */
  function chunkLoader(root, part) {
    const loaded = new Map();
    const load = (name) => {
      if (part) return JSON.parse(part.querySelector(`script[data-chunk="${name}"]`)?.textContent ?? "null");
      return new Promise((resolve) => {
        waiting.set(name, resolve);
        const script = Object.assign(element("script"), { src: `${root.dataset.chunks}/${name}.js` });
        script.onerror = () => resolve(null);
        document.head.append(script);
      });
    };
    return (name) => loaded.get(name) ?? loaded.set(name, Promise.resolve(load(name))).get(name);
  }

  /** The items of a chunk of votes. A vote is a judge's index and a label, or null if it failed. */
  function itemsOf(chunk, start, study) {
    const labels = new Map(Object.entries(chunk.labels).map(([code, [name, key, verdict = name, verdictKey = key]]) =>
      [Number(code), { name, key, verdict: { name: verdict, key: verdictKey } }]));
    const label = (code) => labels.get(code) ?? null;
    let next = 0;
    const items = chunk.ids.map((id, row) => {
      const first = next;
      next += chunk.counts?.[row] ?? study.judges.length;
      return {
        id, first, last: next, chunk, label,
        position: start + row,
        truth: label(chunk.truth[row]),
        decided: label(chunk.decided[row]),
        slice: study.slices[chunk.slices?.[row] ?? NONE],
        sets: [],
      };
    });
    for (const [key, rows] of Object.entries(chunk.sets)) rows.forEach((row) => items[row].sets.push(key));
    return items;
  }

  function votesOf({ chunk, first, last, label }) {
    return chunk.votes.slice(first, last).map((code, at) => ({ judge: chunk.judges?.[first + at] ?? at, label: label(code) }));
  }

  class Items {
    constructor(load, study) {
      Object.assign(this, { load, study, list: [], total: study.voteStarts.at(-1), chunksRead: 0 });
    }

    /** Reads chunks of votes until `count` items are at hand, or a chunk is missing. */
    async read(count = Infinity) {
      const starts = this.study.voteStarts.slice(0, -1).filter((start) => start < count);
      const chunks = await Promise.all(starts.map((start) => this.load(`votes-${start}`)));
      for (; chunks[this.chunksRead]; this.chunksRead++) {
        this.list = this.list.concat(itemsOf(chunks[this.chunksRead], starts[this.chunksRead], this.study));
      }
    }

    /** Gives each of `items` its `words`, where their chunk is at hand. */
    async readWords(items) {
      const starts = this.study.textStarts;
      if (!starts.length) return;
      await Promise.all(items.filter((item) => !item.words).map(async (item) => {
        const start = starts.findLast((each) => each <= item.position);
        const chunk = await this.load(`text-${start}`);
        if (!chunk) return;
        const offset = this.list[start].first;
        item.words = {
          fields: chunk.fields.map((cells) => cells[item.position - start]),
          rationales: chunk.rationales.slice(item.first - offset, item.last - offset),
        };
      }));
    }
  }

  // Filtering. Failure modes count only where both sides give them, as in the figures.

  const seen = (label, withModes) => label && (withModes ? label : label.verdict);

  function isMiss(item, vote, study) {
    const withModes = study.truthHasModes && study.judges[vote.judge].modes;
    return Boolean(item.truth) && seen(vote.label, withModes)?.key !== seen(item.truth, withModes).key;
  }

  /** Gives a test of an item for the filters, other than the text. */
  function testFor(filters, study) {
    const [judge, against] = [filters.judge, filters.against].map((key) => study.judges.findIndex((each) => each.key === key));
    const hasModes = (index) => study.judges[index].modes;
    const differ = (a, b) => {
      const withModes = hasModes(a.judge) && hasModes(b.judge);
      return Boolean(a.label && b.label) && seen(a.label, withModes).key !== seen(b.label, withModes).key;
    };
    const is = (label, key, withModes) => !key || (withModes === undefined
      ? [label?.key, label?.verdict.key].includes(key)
      : seen(label, withModes)?.key === key) || (key === FAILED && label === null);

    const ofPanel = (item) => (!filters.show || item.sets.includes(filters.show))
      && is(item.truth, filters.truth)
      && (!filters.vote || votesOf(item).some((vote) => is(vote.label, filters.vote)));

    const ofJudge = (item) => {
      const votes = votesOf(item);
      const [own, other] = [judge, against].map((index) => votes.find((vote) => vote.judge === index));
      if (!own || (against !== NONE && !(own.label && other?.label))) return false;
      // The labels' menus are exact where they name a cell of a confusion table.
      const beside = against !== NONE ? hasModes(against) : filters.truth ? study.truthHasModes : undefined;
      const withModes = beside && hasModes(judge);
      if (!is(own.label, filters.vote, withModes) || (other && !is(other.label, filters.other, withModes))) return false;
      if (!is(item.truth, filters.truth, study.truthHasModes && hasModes(judge))) return false;
      switch (filters.show) {
        case "miss": return isMiss(item, own, study);
        case "failed": return !own.label;
        case "disputed": return (other ? [other] : votes).some((vote) => differ(own, vote));
        default: return !filters.show || item.sets.includes(filters.show);
      }
    };
    const test = judge === NONE ? ofPanel : ofJudge;
    return (item) => (!filters.slice || item.slice?.key === filters.slice) && test(item);
  }

  function holdsText(item, text) {
    if (item.words) item.folded ??= fold([...item.words.fields, ...item.words.rationales].join("\n"));
    return fold(item.id).includes(text) || Boolean(item.folded?.includes(text));
  }

  // Drawing

  function card(item, study, filters, revealed = false) {
    const open = item.sets.includes("unresolved");
    const hidesTruth = item.sets.includes("awaiting") && item.truth && !revealed && !filters.truth && filters.show !== "miss";
    const fact = (name, value) => element("span", "item-fact", element("span", "muted", `${name} `), value);
    const reveal = Object.assign(element("button", "", "show"), { type: "button", title: "Hidden, since a person may yet rule on this item" });
    reveal.setAttribute("aria-label", `Show the truth of ${item.id}`);
    const decided = seen(item.decided, !study.decidedByVerdict)?.name ?? (open && "unresolved");
    const head = element("div", "item-head",
      element("h3", "", item.id),
      item.truth && fact("Truth", hidesTruth ? reveal : element("strong", "", item.truth.name)),
      study.showsDecision && decided && fact("Decided", element("strong", open ? "status warn" : "", decided)),
      item.slice?.name && fact("Slice", item.slice.name),
      ...item.sets.map((key) => study.marks[key] && element("span", "mark", study.marks[key])));
    const fields = study.fields.flatMap((name, at) => item.words?.fields[at]
      ? [element("dt", "", name), Object.assign(element("dd", "", item.words.fields[at]), item.words.fields[at].length > 400 && { tabIndex: 0 })]
      : []);
    const lacksWords = study.textStarts.length > 0 && !item.words;
    const made = element("li", "item", head, element("div", "item-body",
      fields.length > 0 && element("dl", "item-text", ...fields),
      lacksWords && element("p", "note", "This item's text is not in this file."),
      voteList(item, study, filters, !hidesTruth && study.marksMisses)));
    made.dataset.item = item.id;
    reveal.onclick = () => {
      const shown = Object.assign(card(item, study, filters, true), { tabIndex: -1 });
      made.replaceWith(shown);
      shown.focus();
    };
    return made;
  }

  /** The votes by label, the most given first. Of many judges, only those in the filters are unfolded. */
  function voteList(item, study, filters, marksMisses) {
    const votes = votesOf(item).map((vote, at) => ({ ...vote, ...study.judges[vote.judge], why: item.words?.rationales[at] }));
    const chosen = (vote) => [filters.judge, filters.against].includes(vote.key);
    const name = (vote) => element(chosen(vote) ? "mark" : "span", "", vote.name);
    const names = (some) => some.flatMap((vote, at) => [at > 0 && ", ", name(vote)]);
    const said = (some) => [
      some.some((vote) => !vote.why) && element("p", "", ...names(some.filter((vote) => !vote.why))),
      ...some.filter((vote) => vote.why).map((vote) => element("p", "", name(vote), ": ", element("span", "rationale", vote.why))),
    ];
    const groups = new Map();
    for (const vote of votes) groups.set(vote.label, [...(groups.get(vote.label) ?? []), vote]);
    const rows = [...groups].sort(([, a], [, b]) => b.length - a.length).map(([label, given]) => {
      const misses = given.filter((vote) => isMiss(item, vote, study)).length;
      const tone = !label ? "warn" : !marksMisses || !item.truth ? "" : !misses ? "good" : misses === given.length ? "bad" : "";
      const meaning = { good: " (right)", bad: " (wrong)" }[tone];
      const folded = votes.length > FEW_JUDGES && given.length > 3 ? given.filter((vote) => !chosen(vote)) : [];
      return element("li", "",
        element("span", tone && `status ${tone}`, label?.name ?? "failed", meaning && element("span", "visually-hidden", meaning)),
        element("div", "", ...said(given.filter((vote) => !folded.includes(vote))),
          folded.length > 0 && element("details", "", element("summary", "", counted(folded.length, folded.length < given.length ? "other judge" : "judge")), ...said(folded))));
    });
    return element("ul", "item-votes", ...rows);
  }

  // The address. In a report the filters follow the # of the explorer's part, so that no reload is needed.

  function addressOf(part) {
    const [anchor, query] = location.hash.split("?");
    const read = part ? (anchor === `#${part.id}` ? query : null) : location.search;
    return read === null ? null : Object.fromEntries(new URLSearchParams(read));
  }

  function writeAddress(part, filters, replace) {
    const address = new URL(location.href);
    const sorts = part ? [] : [...address.searchParams].filter(([name]) => name.startsWith("sort."));
    const query = new URLSearchParams([...Object.entries(filters).filter(([, value]) => value), ...sorts]).toString();
    if (part) address.hash = query ? `${part.id}?${query}` : part.id;
    else address.search = query;
    history[replace ? "replaceState" : "pushState"](null, "", address);
  }

  async function makeExplorer(root) {
    const part = root.closest(".part");
    const load = chunkLoader(root, part);
    const study = await load("study");
    if (!study) return;
    const items = new Items(load, study);
    const [form, list, status, pager, notice] = ["form", ".items", "output", ".pager", ".callout"].map((selector) => root.querySelector(selector));
    const fields = [...form.elements].filter((field) => field.name);
    const values = () => Object.fromEntries(fields.map((field) => [field.name, field.disabled ? "" : field.value]));
    let [turn, page] = [0, 1];

    async function draw(asked) {
      const own = ++turn;
      // A filter that names nothing in the study must not pass for one that matches everything.
      const unknown = fields.filter((field) => {
        field.value = asked[field.name] ?? "";
        return field.selectedIndex < 0 && (field.value = "") === "";
      });
      for (const field of fields) if (field.dataset.needs) field.disabled = !values()[field.dataset.needs];
      const filters = values();
      const filtered = Object.values(filters).some(Boolean);
      const text = fold(filters.q.trim());
      page = Math.max(1, Math.floor(Number(asked.page)) || 1);
      root.setAttribute("aria-busy", "true");
      await items.read(filtered || part ? Infinity : page * PAGE_SIZE);
      let found = items.list.filter(testFor(filters, study));
      let unread = 0;
      if (text) {
        await items.readWords(found);
        unread = study.textStarts.length && found.filter((item) => !item.words).length;
        found = found.filter((item) => holdsText(item, text));
        found.sort((a, b) => (fold(b.id) === text) - (fold(a.id) === text));
      }
      const count = filtered || part ? found.length : items.total;
      const pages = Math.max(1, Math.ceil(count / PAGE_SIZE));
      page = Math.min(page, pages);
      const shown = found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
      await items.readWords(shown);
      if (own !== turn) return;

      const partial = (filtered || part) && items.list.length < items.total;
      const notes = [
        unknown.length > 0 && `The address names something that this study does not have, so it is ignored: ${unknown.map((field) => field.name).join(", ")}.`,
        partial && `Only the ${items.list.length.toLocaleString("en")} most disputed of the ${counted(items.total, "item")} are at hand, so a count here can be lower than in the figures.`,
        unread > 0 && `The text of ${counted(unread, "item")} is not at hand, and was not searched.`,
      ].filter(Boolean);
      if (part && (partial || unread > 0)) notes.push("One file has no room for more. A project's site has them all.");
      notice.textContent = notes.join(" ");
      notice.hidden = !notes.length;
      status.textContent = filtered ? `${count.toLocaleString("en")} of ${counted(partial ? items.list.length : items.total, "item")}` : counted(count, "item");
      list.replaceChildren(...shown.map((item) => card(item, study, filters)));
      pager.hidden = pages === 1;
      pager.querySelector("span").textContent = `Page ${page.toLocaleString("en")} of ${pages.toLocaleString("en")}`;
      for (const button of pager.querySelectorAll("button")) button.disabled = page === (button.value < 0 ? 1 : pages);
      root.setAttribute("aria-busy", "false");
    }

    const go = (filters, replace = false) => {
      writeAddress(part, filters, replace);
      return draw(filters);
    };
    const follow = () => {
      const asked = addressOf(part);
      if (asked) draw(asked);
    };
    form.addEventListener("input", (event) => go(values(), event.target.name === "q"));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("reset", (event) => {
      event.preventDefault();
      go({});
    });
    pager.addEventListener("click", async (event) => {
      if (!event.target.value) return;
      await go({ ...values(), page: page + Number(event.target.value) });
      list.focus();
      root.scrollIntoView();
    });
    addEventListener(part ? "hashchange" : "popstate", follow);
    root.hidden = false;
    root.nextElementSibling.classList.add("print-only");
    if (part && !addressOf(part)) draw({});
    follow();
  }

  addEventListener("DOMContentLoaded", () => document.querySelectorAll(".explorer").forEach(makeExplorer));
})();
