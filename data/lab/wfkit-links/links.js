// A JupyterLab extension that follows the links of a page in the HTML viewer.
//
// The viewer shows a page from a blob, which sends no Referer, so the server rightly refuses whatever its links ask for.
// Here JupyterLab opens the linked file itself, as it does for a link in a notebook. The page still runs no script, and
// the sandbox and the server's checks stay as they are.
(() => {
  const frameOf = (widget) => widget?.node.querySelector(".jp-HTMLViewer iframe");

  function scroll(page, hash) {
    const target = page.getElementById(decodeURIComponent(hash.slice(1)));
    (target ?? page.documentElement).scrollIntoView();
  }

  function activate(app) {
    const files = new URL("files/", new URL(app.serviceManager.serverSettings.baseUrl, location.href));
    const watched = new WeakSet();

    async function open(path, hash) {
      await app.commands.execute("rendermime:handle-local-link", { path });
      const frame = frameOf([...app.shell.widgets("main")].find((widget) => widget.context?.path === path));
      if (!frame || !hash) return;
      const jump = () => scroll(frame.contentDocument, hash);
      const page = frame.contentDocument;
      if (page?.URL.startsWith("blob:") && page.readyState === "complete") jump();
      else frame.addEventListener("load", function loaded() {
        if (!frame.contentDocument?.URL.startsWith("blob:")) return; // the blank page that comes first
        frame.removeEventListener("load", loaded);
        jump();
      });
    }

    function follow(event) {
      const page = event.currentTarget;
      const link = event.target.closest("a[href]");
      if (link?.origin !== files.origin || !link.pathname.startsWith(files.pathname)) return;
      event.preventDefault();
      if (link.pathname === new URL(page.baseURI).pathname) scroll(page, link.hash);
      else open(decodeURIComponent(link.pathname.slice(files.pathname.length)), link.hash);
    }

    function watchViewers() {
      for (const frame of [...app.shell.widgets("main")].map(frameOf)) {
        if (!frame || watched.has(frame)) continue;
        watched.add(frame);
        const listen = () => frame.contentDocument?.addEventListener("click", follow);
        frame.addEventListener("load", listen);
        listen();
      }
    }

    // A page that has a dark look takes it from JupyterLab's theme, and not from the system.
    const dark = '[data-jp-theme-light="false"] .jp-HTMLViewer iframe { color-scheme: dark; }';
    document.head.append(Object.assign(document.createElement("style"), { textContent: dark }));

    // An answer's box hands its text in when it is left, which a reload does not do.
    addEventListener("beforeunload", () => document.activeElement?.closest(".jupyter-widgets input")?.blur(), true);

    app.shell.currentChanged.connect(watchViewers);
    app.shell.layoutModified.connect(watchViewers);
  }

  // JupyterLab loads an extension as a module federation container. This one imports nothing, so it needs no build.
  const plugin = { id: "wfkit-links:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["wfkit-links"] = { init() {}, get: async () => () => plugin };
})();
