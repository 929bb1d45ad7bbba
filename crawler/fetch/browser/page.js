// Runs in each page before the page's own scripts. tab.py and lists.py call these functions.
(() => {
  const BUTTONS =
    "button,input[type=button],[role=button],a:not([href]),a[href='#'],a[href=''],a[href^='javascript:']";
  const NOT_KEPT = "script:not([type*='ld+json']),noscript,base,meta[http-equiv],meta[charset]";
  const later = setTimeout.bind(window);
  const cancel = clearTimeout.bind(window);
  const nextFrame = requestAnimationFrame.bind(window);
  const whenIdle = scheduler.postTask.bind(scheduler);

  for (const name of [
    "WebSocket", "WebSocketStream", "WebTransport", "RTCPeerConnection", "webkitRTCPeerConnection",
    "SharedWorker",
  ]) {
    // One that never connects, since a page may stop if the class is missing.
    if (name in window) window[name] = class extends EventTarget { send() {} close() {} };
  }

  const timers = new Map();
  window.setTimeout = (work, delay = 0, ...rest) => {
    const id = later(work, delay, ...rest);
    timers.set(id, Number(delay));
    later(() => timers.delete(id), delay);
    return id;
  };
  window.clearTimeout = (id) => (timers.delete(id), cancel(id));

  const clickable = new WeakSet();
  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (type === "click" && this) clickable.add(this);
    return listen.call(this ?? window, type, ...rest);
  };

  let changes = 0;
  new MutationObserver(() => changes++).observe(document, {
    childList: true, subtree: true, characterData: true,
  });

  // Where scripts wanted to go, with the text of the row whose click led there.
  const destinations = new Map();
  let row = null;
  const note = (url) => destinations.set(url, destinations.get(url) || row || "");
  window.open = (url) => (url && note(new URL(url, document.baseURI).href), null);
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.destination.sameDocument && row === null) return;
    if (!event.formData && event.destination.url !== location.href) note(event.destination.url);
    event.preventDefault();
  });

  function all(selector, root = document) {
    const inShadows = [...root.querySelectorAll("*")].filter((each) => each.shadowRoot);
    return [
      ...root.querySelectorAll(selector),
      ...inShadows.flatMap((each) => all(selector, each.shadowRoot)),
    ];
  }

  // Copies go into a document where nothing loads or runs.
  let inert;
  function copy(node) {
    inert ??= document.implementation.createHTMLDocument();
    const clone = inert.importNode(node, false);
    if (node.matches?.("a[href],area[href],link[href]") && typeof node.href === "string") {
      if (!/^#(?![/!])/.test(node.getAttribute("href"))) clone.setAttribute("href", node.href);
    }
    if (node.matches?.("iframe[src],frame[src]")) clone.setAttribute("src", node.src);
    const assigned = node.assignedNodes?.() ?? [];
    for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) {
      if (child.nodeType !== Node.COMMENT_NODE && !child.matches?.(NOT_KEPT)) clone.append(copy(child));
    }
    // A framework may write one line as several pieces of text.
    clone.normalize();
    return clone;
  }

  const labelOf = (node) => (node.innerText || node.value || "").trim().slice(0, 200);
  const nameOf = (node) => node.getAttribute("aria-label") || labelOf(node) || node.title || "";

  function buttons() {
    return all(BUTTONS).filter(
      (each) => !(each.form && each.type === "submit") && each.checkVisibility()
        && !each.closest(":disabled,[aria-disabled=true],.disabled"),
    );
  }

  function rows() {
    const isClickable = (each) => each.onclick || clickable.has(each) || each.matches("[role=link]");
    return all("body *").filter(
      (each) => isClickable(each) && !each.closest("a[href]:not([href='#']),[type=submit],nav")
        && !(each.form && each.type === "submit")
        && !each.querySelector("a[href]:not([href^='mailto:'],[href^='tel:'],[href='#'])"),
    );
  }

  const rowText = (node) => labelOf(node.closest("tr,li") ?? node);

  // The list as it first stood, and the items that came later.
  let first = null;
  const added = [];
  const seen = new Set();

  function itemOf(link) {
    let item = link;
    const isAlone = (node) => [...node.querySelectorAll("a[href]")].every(
      (each) => each.href === link.href || !seen.has(each.href) || !each.href.startsWith("http"),
    );
    while (item.parentElement && !item.matches("li,tr,article") && item.parentElement !== document.body
      && isAlone(item.parentElement)) item = item.parentElement;
    return item;
  }

  Object.defineProperty(window, "__homepager", { value: Object.freeze({
    // Waits until nothing changes and no short timer runs. Returns the number of changes so far.
    async settled() {
      const began = performance.now();
      for (let last = -1, isBusy = true; ; ) {
        const isEmpty = () => (document.body?.innerText.trim().length ?? 0) < 100;
        const soonest = Math.min(...timers.values());
        const waits = soonest <= 1000 || (soonest <= 5000 && isEmpty());
        isBusy ||= document.readyState === "loading";
        if (last === changes && !waits && !isBusy) return changes;
        // An animation never ends.
        if (performance.now() - began > (isBusy || isEmpty() ? 8000 : 2000)) return changes;
        last = changes;
        await new Promise((done) => (nextFrame(done), later(done, 100)));
        isBusy = await new Promise((done) => {
          whenIdle(() => done(false), { priority: "background" });
          later(done, 500, true);
        });
      }
    },

    // Keeps the links that are new since the last call, and counts them.
    gather() {
      const links = all("a[href]").filter((each) => !seen.has(each.href) && seen.add(each.href));
      if (first) added.push(...[...new Set(links.map(itemOf))].map(copy));
      first ??= copy(document.documentElement);
      return links.length;
    },

    buttons: () => buttons().map(nameOf),
    press: (name) => (buttons().findLast((each) => nameOf(each) === name)?.click(), true),

    scroll() {
      const boxes = all("*").filter((each) => each.scrollHeight > each.clientHeight + 1);
      // A list that loads when its end comes into view must first see that end leave.
      for (const box of boxes) box.scrollTo({ top: 0, behavior: "instant" });
      return new Promise((done) => nextFrame(() => later(() => {
        for (const box of boxes) box.scrollTo({ top: box.scrollHeight, behavior: "instant" });
        document.dispatchEvent(new Event("scroll", { bubbles: true }));
        done(true);
      })));
    },

    rows: () => rows().map(rowText),
    click(text) {
      const node = rows().find((each) => rowText(each) === text);
      row = text.split(/[\n\t]/)[0];
      node?.click();
      return true;
    },
    // Calls back a router that has left the list although its navigation was refused.
    restore(text) {
      if (!rows().some((each) => rowText(each) === text)) {
        dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
      }
      row = null;
      return true;
    },
    destinations: () => destinations.size,

    // The page as HTML, or nothing if that is longer than `most`.
    html(most, shellTitle) {
      const root = first?.cloneNode(true) ?? copy(document.documentElement);
      const place = root.querySelector("main,[role=main]") ?? root.querySelector("body") ?? root;
      const make = (tag, attributes) => Object.assign(inert.createElement(tag), attributes);
      place.append(...added.map((item) => item.cloneNode(true)));
      // Many applications give all their pages one title.
      const title = root.querySelector("head > title");
      const heading = [...place.querySelectorAll("h1,h2")].find((each) => !each.closest("nav,header:not(main *,article *)"));
      const isInTitle = document.title.split(/\s[-–—|]\s/)[0] === heading?.textContent.trim();
      if (title && heading && document.title === shellTitle && !isInTitle) {
        title.prepend(`${heading.textContent.slice(0, 200)} | `);
      }
      const [[forward, clicked] = []] = destinations;
      if (forward && !clicked && !first && place.textContent.trim().length < 100) {
        root.prepend(make("meta", { httpEquiv: "refresh", content: `0; url=${forward}` }));
      }
      for (const [href, textContent] of destinations) place.append(make("a", { href, textContent }));
      // So that a page that is still empty is still known to need its scripts.
      root.append(make("script"));
      const html = `<!doctype html>${root.outerHTML}`;
      return html.length > most ? "" : html.toWellFormed();
    },
  }) });
})();
