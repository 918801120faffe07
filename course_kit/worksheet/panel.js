// Shows the view that Python sends (see panel.py), and carries its answer to the notebook's cell.
// It knows no answers and judges nothing.

const PAUSE = 100; // Milliseconds of quiet before asking again after a change elsewhere.
const PATIENCE = 2000; // Milliseconds after which the student is told that Python has not replied.
const LAYOUT = `
  <div class="ws-columns">
    <div class="ws-work">
      <form class="ws-body"></form>
      <div class="ws-verdict" role="status"></div>
      <div class="ws-hints"></div>
    </div>
    <figure><div class="ws-figure" aria-hidden="true"></div>
      <figcaption class="ws-caption" aria-live="polite"></figcaption></figure>
  </div>
  <p class="ws-notice" role="status"></p>
  <div class="ws-copy"><code class="ws-line"></code><button type="button"></button></div>
  <div class="ws-buttons"></div>`;

// For each open panel of the page, a function that resolves once its work is in its cell.
const panels = (globalThis.courseKitPanels ??= new Set());
const settleAll = () =>
  Promise.race([
    Promise.allSettled([...panels].map(async (settle) => settle())),
    new Promise((wake) => setTimeout(wake, PATIENCE)), // A stopped kernel must not prevent saving.
  ]);

const painted = () =>
  new Promise((wake) => {
    requestAnimationFrame(() => setTimeout(wake));
    setTimeout(wake, PAUSE); // A hidden tab is never painted.
  });

/** Changes a node only if it must, so that it keeps its focus and is not read aloud again. */
function set(node, property, value) {
  if (node.shown !== value) node[property] = node.shown = value;
}

/** The conversation with Python. Only the reply to the latest request counts. */
function converse(model, notebook, show) {
  const exercises = model.get("exercises");
  const sources = () => Object.fromEntries(exercises.map((id) => [id, notebook()?.source(id)]));
  const talk = { edits: {}, left: "", focus: "", done: Promise.resolve() };
  let sent, wanted, timer, overdue;

  talk.ask = (action = "") => {
    wanted = false;
    const { edits, left, focus } = talk;
    const id = Math.random();
    const request = { id, action, edits, left, focus, sources: sources() };
    const resolveEarlier = sent?.resolve;
    talk.done = new Promise((resolve) => (sent = { ...request, resolve }));
    resolveEarlier?.(talk.done);
    if (Object.keys(edits).length) overdue ??= setTimeout(() => show(null), PATIENCE);
    talk.edits = {};
    model.send({ ...request, notebook: notebook()?.name() });
    waiting.set(id, async (view) => {
      if (sent.id !== id) return;
      const exercise = exercises.at(-1);
      const written = view.write && notebook().write(exercise, sent.sources[exercise], view.write);
      if (view.write) talk.askSoon(); // Python learns what the cell now holds, written or not.
      clearTimeout(overdue);
      overdue = null;
      const { resolve } = sent;
      show(view);
      // Starting the cells takes JupyterLab a few frames, for which the marks need not wait.
      if (written) await painted().then(() => view.run.forEach(notebook().run));
      resolve();
    });
    return talk.done;
  };
  /** Asks if there is a reason to, and resolves once the latest reply is written. */
  talk.settle = () => {
    const cellsChanged = sent && JSON.stringify(sources()) !== JSON.stringify(sent.sources);
    return wanted || cellsChanged ? talk.ask() : talk.done;
  };
  /** The view is going, as when its cell is run again: only work that is not yet sent matters. */
  talk.close = () => {
    clearTimeout(timer);
    if (Object.keys(talk.edits).length) talk.ask();
  };
  talk.settleSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(talk.settle, PAUSE);
  };
  talk.askSoon = () => {
    wanted = true;
    talk.settleSoon();
  };
  return talk;
}

// A reply may come after its view is gone, as when the cell is run again, and must still be written.
const waiting = new Map();

function initialize({ model }) {
  model.on("msg:custom", ({ id, view }) => {
    waiting.get(id)?.(view);
    waiting.delete(id);
  });
}

function showCells(body, cells, locked) {
  for (const node of body.querySelectorAll("[data-key]")) {
    const { text = "", shown = "", status = "", heading = "" } = cells[node.dataset.key] ?? {};
    if (node.matches("fieldset")) {
      node.disabled = locked;
      for (const input of node.elements) input.checked = text.split(" ").includes(input.value);
      continue;
    }
    const [value, mark] = node.children;
    node.dataset.status = status;
    mark.textContent = heading.slice(0, 1);
    mark.ariaLabel = heading.slice(2);
    mark.ariaHidden = !heading;
    if (!value.matches("input")) value.textContent = shown;
    else if (!isEdited(value)) {
      Object.assign(value, { text, result: shown, disabled: locked });
      value.setAttribute("aria-invalid", status === "wrong");
      value.setAttribute("aria-description", heading.slice(2));
      present(value);
    }
  }
}

// As in a spreadsheet, a box shows what was typed while it has the focus, and otherwise its result.
const isEdited = (input) => input.editing && input.value !== input.text;

function present(input) {
  const value = (input.editing ? input.text : input.result) ?? "";
  if (input.value !== value) {
    input.value = value;
    if (input.editing) input.setSelectionRange(0, value.length); // Typing replaces what just came.
  }
  widen(input);
}

function widen(input) {
  input.style.width = input.editing ? `max(var(--ws-box), ${input.value.length + 2}ch)` : "";
}

/** The box that an arrow or Enter leads to. */
function neighbour(boxes, box, key) {
  const column = (one) => one.closest("td").cellIndex;
  const line = key === "Enter" ? boxes : boxes.filter((one) => column(one) === column(box));
  return line[line.indexOf(box) + (key === "ArrowUp" ? -1 : 1)];
}

function render({ model, el }) {
  const words = model.get("words");
  const removal = new AbortController();
  const part = (name) => el.querySelector(`.ws-${name}`);
  el.classList.add("ws", "tex2jax_ignore", "mathjax_ignore");
  Object.assign(el, { innerHTML: LAYOUT, tabIndex: -1, role: "group", ariaLabel: words.title });
  el.setAttribute("data-lm-suppress-shortcuts", "");
  const body = part("body");
  const boxes = () => [...body.querySelectorAll(".ws-cell input")];

  let notebook; // Null where the notebook is out of reach.
  const talk = converse(model, () => notebook, show);

  function show(view) {
    set(part("notice"), "textContent", view ? view.notice : words.waiting);
    if (!view) return;
    for (const name of ["body", "verdict", "hints", "figure"]) set(part(name), "innerHTML", view[name]);
    for (const name of ["caption", "line"]) set(part(name), "textContent", view[name]);
    showCells(body, view.cells, view.locked);
    el.querySelector("figure").hidden = !view.figure;
    part("copy").hidden = !view.line;
    const buttons = part("buttons");
    Object.entries(view.buttons).forEach(([value, label], i) => {
      const button = buttons.children[i] ?? buttons.appendChild(document.createElement("button"));
      set(Object.assign(button, { value }), "textContent", label);
    });
    for (const extra of [...buttons.children].slice(Object.keys(view.buttons).length)) {
      if (extra.matches(":focus")) el.focus();
      extra.remove();
    }
  }

  /** Takes what was typed in a box, and says whether there was anything. */
  function take(input) {
    if (!isEdited(input)) return false;
    talk.edits[(talk.left = input.name)] = input.text = input.result = input.value;
    return true;
  }
  function settle() {
    return boxes().filter(take).length ? talk.ask() : talk.settle();
  }
  async function save() {
    await settleAll();
    await notebook?.save();
  }

  body.onsubmit = (event) => event.preventDefault();
  body.oninput = ({ target }) => {
    const group = target.closest("fieldset");
    if (!group) return widen(target);
    talk.edits[target.name] = [...group.elements].flatMap((i) => (i.checked ? i.value : [])).join(" ");
    talk.ask();
  };
  body.addEventListener("focusin", ({ target }) => {
    if (!boxes().includes(target) || target.editing) return;
    target.editing = true;
    present(target);
    target.select();
    talk.focus = target.name;
    if (!Object.keys(talk.edits).length && target.ariaInvalid === "true") talk.left = target.name;
    talk.ask();
  });
  body.addEventListener("focusout", ({ target, relatedTarget }) => {
    if (!boxes().includes(target)) return;
    const changed = take(target);
    target.editing = target === document.activeElement; // As when a calculator comes to the front.
    present(target);
    if (changed && !boxes().includes(relatedTarget)) talk.ask(); // Or else the next box asks.
  });
  el.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const saving = (event.ctrlKey || event.metaKey) && key.toLowerCase() === "s";
    if (saving && !notebook) return void settle();
    event.stopPropagation();
    if (saving) save().catch(() => set(part("notice"), "textContent", words.unsaved));
    else if (key === "Enter" && event.shiftKey) {
      settle();
      notebook?.leave(el);
    } else if (/^(Enter|ArrowUp|ArrowDown)$/.test(key) && boxes().includes(target)) {
      const next = neighbour(boxes(), target, key);
      next ? next.focus() : settle();
    } else return;
    event.preventDefault();
  });

  const copy = part("copy").querySelector("button");
  copy.textContent = words.copy;
  copy.onclick = () => {
    getSelection().selectAllChildren(part("line"));
    document.execCommand("copy"); // Unlike navigator.clipboard, it works over http and in frames.
  };
  let working = false;
  let checked; // The notebook's text when it was checked for handing in, until that changes.
  function onChange() {
    talk.settleSoon();
    if (!checked || checked === notebook.text()) return;
    checked = null;
    talk.ask("changed");
  }
  part("buttons").onclick = async ({ target: { value: action } }) => {
    if (!action || working) return;
    if (action === "replace") return talk.ask(action);
    working = true;
    try {
      if (action === "check") set(part("verdict"), "innerHTML", words.checking);
      await save();
      if (action === "check") checked = notebook?.text();
      await (action === "download" ? notebook.download() : talk.ask(action));
    } catch {
      set(part("verdict"), "innerHTML", words.unsaved);
    }
    working = false;
  };

  // A view is made before it is put in the page, and only its place says which notebook it is in.
  (function connect() {
    if (removal.signal.aborted) return;
    if (!el.isConnected) return setTimeout(connect, 30);
    notebook = globalThis.courseKit?.notebookOf(el) ?? null;
    notebook?.watch(onChange, removal.signal);
    talk.ask();
  })();
  const onMessage = ({ id }) => id === undefined && notebook !== undefined && talk.askSoon();
  model.on("msg:custom", onMessage);
  panels.add(settle);
  show(model.get("opening"));
  return () => {
    panels.delete(settle);
    model.off("msg:custom", onMessage);
    removal.abort();
    boxes().forEach(take);
    talk.close();
  };
}

export default { initialize, render };
