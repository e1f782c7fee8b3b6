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

  function download(name, text) {
    const link = document.createElement("a");
    link.download = `${name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "attempt"}.csv`;
    link.href = URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" }));
    document.body.append(link);
    link.click();
    link.remove();
    return link.download;
  }

  function blanks(rows) {
    const asked = (row) => COLUMNS.filter((column) => column !== "unknown" || row.querySelector("[name=unknown]"));
    return rows.flatMap((row) => asked(row).filter((column) => !entry(row, column))).length;
  }

  function start(form) {
    const store = form.dataset.worksheet;
    const inputs = [...form.querySelectorAll("input")];
    const rows = [...form.querySelectorAll("[data-candidate]")];
    const status = form.querySelector("[role=status]");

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

    withStore((kept) => {
      const values = JSON.parse(kept.getItem(store) ?? "[]");
      if (values.length !== inputs.length) return;
      inputs.forEach((input, index) => (input[isTicked(input) ? "checked" : "value"] = values[index]));
    });

    form.addEventListener("input", () => {
      const values = inputs.map((input) => (isTicked(input) ? input.checked : input.value));
      withStore((kept) => kept.setItem(store, JSON.stringify(values)));
    });

    form.addEventListener("reset", (event) => {
      if (window.confirm("Clear every entry on this sheet?")) withStore((kept) => kept.removeItem(store));
      else event.preventDefault();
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
