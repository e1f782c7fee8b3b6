// A drill's worksheet: keeps its entries in this browser, and downloads them as an attempt.
// It works nothing out, since the arithmetic is part of what the drill grades.
(() => {
  "use strict";

  const COLUMNS = ["actual", "potential", "novelty", "blend", "baseline", "band", "rank", "convergence", "unknown"];
  const KEPT = "Your entries are kept in this browser, and are sent nowhere.";
  const NOT_KEPT = "This browser keeps no entries: download your attempt before you leave the page.";

  const isTicked = (input) => input.type === "radio" || input.type === "checkbox";

  function entry(row, column) {
    if (column === "band") return row.querySelector("[type=radio]:checked")?.value ?? "";
    const input = row.querySelector(`[name=${column}]`);
    if (column === "convergence") return input.checked ? "yes" : "no";
    return input ? input.value.trim() : "";
  }

  // The apostrophe keeps a spreadsheet from running the text as a formula.
  function field(text) {
    const inert = /^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text;
    return /[",;|\t\r\n]/.test(inert) ? `"${inert.replace(/"/g, '""')}"` : inert;
  }

  // The name is in the file too, since phones and chat apps rename what they pass on.
  function attemptCsv(name, rows) {
    const lines = rows.map((row) => [name, row.dataset.candidate, ...COLUMNS.map((column) => entry(row, column))]);
    const table = [["auditor", "candidate", ...COLUMNS], ...lines];
    return `\ufeff${table.map((line) => line.map(field).join(",")).join("\r\n")}\r\n`;
  }

  // Marks (\p{M}) are part of a word: many scripts write their vowels with them.
  function fileName(name) {
    const words = name.replace(/\p{Cf}/gu, "").match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ["attempt"];
    return `${words.join("-")}.csv`;
  }

  function download(name, text) {
    const link = document.createElement("a");
    link.download = fileName(name);
    link.href = URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" }));
    document.body.append(link);
    link.click();
    link.remove();
    return link.download;
  }

  // A box prints only what fits on its one line, so a copy that wraps is printed in its place.
  function copyForPrint(input) {
    const copy = input.parentElement.querySelector(".written");
    if (copy) copy.textContent = input.value;
  }

  // As in the grading, a baseline that is written once holds for every candidate.
  function blanks(rows) {
    const written = rows.map((row) => entry(row, "baseline")).filter(Boolean);
    const oneBaseline = new Set(written.map((text) => Number(text.replace(",", ".")))).size === 1;
    const columns = COLUMNS.filter((column) => column !== "baseline" || !oneBaseline);
    const asked = (row) => columns.filter((column) => column !== "unknown" || row.querySelector("[name=unknown]"));
    return rows.flatMap((row) => asked(row).filter((column) => !entry(row, column))).length;
  }

  function start(form) {
    const inputs = [...form.querySelectorAll("input")];
    const rows = [...form.querySelectorAll("[data-candidate]")];
    const status = form.querySelector("[role=status]");

    // Each entry has its own key, so one tab never writes over another's, and a change to the drill loses none.
    const prefix = `judgeboard-worksheet/${encodeURIComponent(form.dataset.worksheet)}/`;
    const rowOf = (input) => input.closest("[data-candidate]");
    const key = (row, name) => `${prefix}${name}/${row?.dataset.candidate ?? ""}`;
    const keyOf = (input) => key(rowOf(input), input.type === "radio" ? "band" : input.name);

    function say(text) {
      if (status.textContent !== text) status.textContent = text;
    }

    function withStore(use) {
      try {
        use(window.localStorage);
        say(KEPT);
      } catch {
        say(NOT_KEPT);
      }
    }

    function show(input, value) {
      if (isTicked(input)) input.checked = value === input.value;
      else if (input.value !== value) input.value = value;
      copyForPrint(input);
    }

    function restore(kept, changed = inputs) {
      for (const input of changed) show(input, kept.getItem(keyOf(input)) ?? "");
      for (const row of rows) {
        const answered = kept.getItem(key(row, "wording")) ?? row.dataset.wording;
        row.querySelector(".reworded").hidden = answered === row.dataset.wording;
      }
    }

    withStore(restore);
    window.addEventListener("storage", (event) => {
      withStore((kept) => restore(kept, inputs.filter((input) => keyOf(input) === event.key)));
    });

    form.addEventListener("input", ({ target: input }) => {
      const row = rowOf(input);
      copyForPrint(input);
      withStore((kept) => {
        kept.setItem(keyOf(input), isTicked(input) && !input.checked ? "" : input.value);
        if (row) kept.setItem(key(row, "wording"), row.dataset.wording);
        restore(kept, []);
      });
    });

    form.addEventListener("reset", (event) => {
      event.preventDefault();
      if (!window.confirm("Clear every entry on this sheet?")) return;
      for (const input of inputs) show(input, "");
      withStore((kept) => {
        for (const name of Object.keys(kept)) if (name.startsWith(prefix)) kept.removeItem(name);
        restore(kept, []);
      });
    });

    // A phone's "Go" key would otherwise download a half-filled sheet.
    form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !inputs.includes(event.target)) return;
      event.preventDefault();
      (inputs[inputs.indexOf(event.target) + 1] ?? form.querySelector("[type=submit]")).focus();
    });

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const name = form.elements.auditor.value.trim();
      const file = download(name, attemptCsv(name, rows));
      const left = blanks(rows);
      const next = left ? `${left} ${left === 1 ? "box is" : "boxes are"} still blank.` : "Give it to your coordinator.";
      say(`Downloaded as ${file}. ${next}`);
    });

    form.querySelector(".actions").hidden = false;
  }

  const startAll = () => document.querySelectorAll("form[data-worksheet]").forEach(start);
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", startAll);
  else startAll();
})();
