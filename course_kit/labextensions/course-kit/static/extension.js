// A JupyterLab extension that needs no build. It gives worksheets `courseKit.notebookOf(node)`,
// replaces a lesson's widgets whose kernel is gone with a note, and makes room in a narrow window.
// It works on the notebook's model: never on the active cell, and never through a command.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const ignore = () => {};
  const sourceOf = (cell) => cell?.model.sharedModel.getSource() ?? null;

  /** What a worksheet may do with the notebook that shows it. */
  function open(panel, CodeCell) {
    const { content, context, sessionContext } = panel;
    const codeCells = () => content.widgets.filter((cell) => cell.model.type === "code");
    const execute = (cell) => CodeCell.execute(cell, sessionContext).catch(ignore);

    /** An exercise's answer cell, unless it is gone, locked, split or copied. */
    function answerCell(exercise) {
      const id = `${exercise}_answer`;
      const [cell, other] = content.widgets.filter(
        ({ model }) => model.id === id || model.getMetadata("nbgrader")?.grade_id === id,
      );
      const usable = cell?.model.type === "code" && cell.model.getMetadata("editable") !== false;
      return usable && !other && !context.model.readOnly ? cell : null;
    }

    return {
      name: () => context.localPath.split("/").pop(),
      source: (exercise) => sourceOf(answerCell(exercise)),
      text: () => JSON.stringify(content.widgets.map(sourceOf)),

      /** Changes the cell only if it still reads `before`, and says whether it did. */
      write(exercise, before, after) {
        const cell = answerCell(exercise);
        if (!cell || sourceOf(cell) !== before) return false;
        cell.model.sharedModel.setSource(after);
        return true;
      },

      /** Runs an answer cell that reads `source`, if one is given, and then its untouched check. */
      run({ exercise, source, quiet }) {
        const answer = answerCell(exercise);
        if (source !== null && sourceOf(answer) !== source) return;
        if (source !== null) execute(answer);
        const plain = new RegExp(`^check\\("${exercise}", \\w+\\)\\s*$`);
        const check = codeCells().find((cell) => plain.test(sourceOf(cell)));
        if (check && quiet) {
          check.model.clearExecution();
          const request = { code: sourceOf(check), silent: true, stop_on_error: false };
          sessionContext.session?.kernel?.requestExecute(request).done.catch(ignore);
        } else if (check) execute(check);
      },

      watch(listener, signal) {
        context.model.contentChanged.connect(listener);
        signal.addEventListener("abort", () => context.model.contentChanged.disconnect(listener));
      },

      /** Selects the cell below the one that holds `node`, as Shift+Enter does. */
      leave(node) {
        const index = content.widgets.findIndex((cell) => cell.node.contains(node));
        if (index < 0) return;
        content.activeCellIndex = index + 1;
        content.activeCell.node.focus();
      },

      save: () => context.save(),
      download: () => context.download(),
    };
  }

  /** Shows a note, or the saved picture, where JupyterLab would say "model not found". */
  function retireWidgets({ context, sessionContext }) {
    function* widgets() {
      if (!context.model.getMetadata("course")) return;
      for (const { outputs } of context.model.cells) {
        for (let i = 0; i < (outputs?.length ?? 0); i++) {
          const id = outputs.get(i).data[WIDGET]?.model_id;
          if (id !== undefined) yield { outputs, i, id };
        }
      }
    }
    async function sweep(kernel) {
      const shown = new Set([...widgets()].map(({ id }) => id));
      const reply = shown.size && (await kernel?.requestCommInfo({ target_name: "jupyter.widget" }));
      for (const id of Object.keys(reply?.content?.comms ?? {})) shown.delete(id);
      const { dirty } = context.model;
      for (const { outputs, i, id } of widgets()) {
        if (!shown.has(id)) continue;
        const output = outputs.get(i).toJSON();
        delete output.data[WIDGET];
        outputs.set(i, { ...output, data: { ...output.data, ...output.metadata?.without_kernel } });
      }
      context.model.dirty = dirty;
    }
    const ask = () => sweep(sessionContext.session?.kernel).catch(ignore);
    Promise.all([context.ready, sessionContext.ready]).then(() => {
      ask();
      sessionContext.kernelChanged.connect(ask);
      sessionContext.statusChanged.connect((_sender, status) => {
        if (/restarting|dead/.test(status)) sweep(null);
      });
    });
  }

  /** Closes the file browser when it would leave a lesson only a sliver of the window. */
  function makeRoom(app, tracker) {
    const narrow = matchMedia("(max-width: 760px)");
    async function collapse() {
      const context = tracker.currentWidget?.context;
      await Promise.all([app.restored, context?.ready]);
      if (narrow.matches && context?.model.getMetadata("course")) app.shell.collapseLeft?.();
    }
    narrow.addEventListener("change", collapse);
    tracker.currentChanged.connect(collapse);
  }

  let shared; // JupyterLab's own packages, by name and version.
  const load = async (name) => (await Object.values(shared[name])[0].get())();

  (window._JUPYTERLAB ??= {})["course-kit"] = {
    init(scope) {
      shared = scope;
    },
    async get() {
      const { INotebookTracker } = await load("@jupyterlab/notebook");
      const { CodeCell } = await load("@jupyterlab/cells");
      function activate(app, tracker) {
        makeRoom(app, tracker);
        tracker.forEach(retireWidgets);
        tracker.widgetAdded.connect((_sender, panel) => retireWidgets(panel));
        window.courseKit = {
          notebookOf(node) {
            const panel = tracker.find((one) => one.node.contains(node));
            return panel ? open(panel, CodeCell) : null;
          },
        };
      }
      const plugin = { id: "course-kit:notebook", autoStart: true, requires: [INotebookTracker] };
      return () => ({ __esModule: true, default: { ...plugin, activate } });
    },
  };
})();
