// The class, one student's whole term, and the history of changes.

import { $, fill, h, isTyping, lang, link, redraw, say, textBox, toast } from "./common.js";
import { Pane, paneKey } from "./pane.js";
import { load, send } from "./server.js";

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const table = (headings, rows) =>
  h("table", h("thead", h("tr", headings.map((word) => h("th", word && say(word))))), h("tbody", rows));

export const students = {
  async open(root, student, lesson) {
    Object.assign(this, { root, student, pane: null });
    await this.refresh();
    $("#find", root)?.focus();
    this.pane?.unfold(lesson);
  },

  async refresh() {
    const { root, student } = this;
    const reply = await (student ? load("student", { student }) : load("students"));
    if (!root.isConnected) return;
    if (!student) return this.showClass(reply.students);
    if (this.pane) this.pane.update(reply.pane);
    else fill(root, (this.pane = new Pane(reply.pane)).element, h("div.changes"));
    redraw($(".changes", root), h("h2", say("history")), changes(reply.changes));
  },

  showClass(all) {
    const rows = all.map((row) =>
      h(
        "tr",
        h("th", h("a", { href: link("students", row.student) }, row.label)),
        h("td", row.score),
        h("td", row.pending),
        h(
          "td",
          row.status !== "ok" && h("span.chip.late", say(row.status)),
          row.adjusted && h("span.chip", say("adjusted")),
          row.late.map((text) => h("span.chip.late", text)),
        ),
      ),
    );
    const narrow = () => {
      const words = plain($("#find").value).split(/\s+/);
      for (const row of rows) {
        const text = plain(`${row.firstChild.textContent} ${row.lastChild.textContent}`);
        const whole = text.split(/\D+/);
        row.hidden = !words.every((word) => (/^\d+$/.test(word) ? whole : text).includes(word));
      }
    };
    const find = textBox({ id: "find", placeholder: say("find"), ariaLabel: say("find"), oninput: narrow });
    redraw(this.root, find, table(["student", "total", "pending", "remarks"], rows));
    narrow();
  },

  key(name) {
    if (name !== "Enter" || document.activeElement.id !== "find") return !isTyping() && paneKey(name);
    $("tbody tr:not([hidden]) a")?.click();
    return true;
  },
};

export const history = {
  open(root) {
    this.root = root;
    return this.refresh();
  },

  async refresh() {
    const { root } = this;
    redraw(root, changes((await load("history")).changes));
  },
};

function changes(all) {
  if (!all.length) return h("p.nothing", say("no_history"));
  const row = (change, i) => {
    const what = `${change.label}, ${change.what}`;
    const onclick = () => {
      send({ do: "undo", of: change.request }, `${say("undo")}: ${what}`);
      toast(say("undone", { what }));
    };
    const when = new Date(change.at).toLocaleString(lang, { dateStyle: "medium", timeStyle: "short" });
    const isFirst = change.request !== all[i - 1]?.request;
    return h(
      isFirst ? "tr" : "tr.continued",
      h("td.when", isFirst && when),
      h("td", isFirst && change.who),
      h("td", change.label),
      h("td.soft", change.what),
      h("td.soft", change.before),
      h("td", change.after),
      h("td", isFirst && h("button", { onclick }, say("undo"), change.size > 1 && ` (${change.size})`)),
    );
  };
  return table(["when", "who", "student", "exercise", "before", "after", ""], all.map(row));
}
