// The judging view's state machine: step(state, event) gives the next state, and the requests to
// make. It touches no page, clock or network. Every event has a `type` and the time, `now`.
//
// It keeps three promises:
// - An answer goes to what is on show, and only the reviewer can change which page that is.
// - An answer stays in the outbox, and is sent again, until the server says what became of it.
// - Nothing is called saved, or not saved, before the server has said so.

const CARDS_HELD = 4;
const MOST_HELD = 1000;
const MOST_UNDOABLE = 50;
const OVERDUE_MS = 2000;
const RETRY_MS = 1000;
const RECOUNT_MS = 5000;
const HEARTBEAT_MS = 15_000;
const IDLE_MS = 15 * 60_000;
const WORD_OF = { yes: "Yes", no: "No", unsure: "Skip" };

// A card is { key, version, seen, title, hasAlike, html }.
// A list is { pages: [{ key, version }], seen, html }.
// A view is { kind: "page" or "list", key, content }, whose content is null while it loads.
// A list's view also has `unticked` and `cursor`.
export function start({ tab, now, searched = null, outbox = [], session = {} }) {
  return {
    tab,
    now,
    serial: 0,
    // The reviewer's pages. The first is on show, unless there is a detour.
    queue: [],
    // Neighbours, searched pages and lists. The last is on show.
    detours: searched ? [{ kind: "page", key: searched, content: null, isSearched: true }] : [],
    // Answers and undoings, oldest first: { id, at, action, fields, keys, label }.
    outbox,
    undoable: session.undoable ?? [],
    judged: session.judged ?? 0,
    // What the server refused. Each stays until it is dismissed or its page is answered again.
    refusals: session.refusals ?? [],
    // What the server last confirmed.
    receipt: null,
    // Why the reviewer's last key did nothing.
    notice: "",
    // Why the last request failed.
    trouble: "",
    readNews: session.readNews ?? "",
    progress: null,
    // The request under way on each line, and when each may next be used.
    busy: { send: null, refill: null, load: null },
    due: { send: 0, refill: 0, load: 0 },
    // Pages that were answered or undone while a refill was under way, which it knows nothing of.
    touched: [],
    // Cards to load again, since what they say of the verdict is out of date.
    stale: [],
    recountAt: 0,
    activeAt: now,
  };
}

export function step(before, event) {
  const state = { ...before, now: event.now, busy: { ...before.busy }, due: { ...before.due } };
  if (event.type in FROM_REVIEWER) Object.assign(state, { notice: "", activeAt: event.now });
  const effects = (FROM_REVIEWER[event.type] ?? FROM_OUTSIDE[event.type])(state, event) ?? [];
  return { state, effects: [...effects, ...requestsDue(state)] };
}

export function onShow({ detours, queue }) {
  return (
    detours.at(-1) ?? (queue.length ? { kind: "page", key: queue[0].key, content: queue[0] } : null)
  );
}

export function isOverdue({ outbox, now, trouble }) {
  return outbox.length > 0 && (Boolean(trouble) || now - outbox[0].at >= OVERDUE_MS);
}

export function unreadNews({ progress, readNews }) {
  return progress && progress.news !== readNews ? progress.news : "";
}

// What outlasts a reload or a change of view, besides the outbox.
export function sessionOf({ undoable, judged, refusals, readNews }) {
  const light = undoable.map((each) => ({
    ...each,
    cards: [],
    view: { ...each.view, content: null },
  }));
  return { undoable: light, judged, refusals, readNews };
}

// Handlers replace the fields of `state`, and change nothing that those hold.
const FROM_REVIEWER = {
  answer(state, { answer, who }) {
    const view = onShow(state);
    const chosen = chosenIn(view);
    if (!chosen.length || !who) {
      const why = !view?.content
        ? "no page was on show"
        : who
          ? "no page is ticked"
          : "give your name at the top";
      return tell(state, `That answer was not taken: ${why}.`);
    }
    const keys = chosen.map(keyOf);
    const pages = Object.fromEntries(chosen.map((page) => [page.key, page.version]));
    const subject =
      view.kind === "list"
        ? `${counted(keys.length, "page")} of one template`
        : `“${view.content.title}”`;
    const label = `${WORD_OF[answer]} for ${subject}`;
    const id = post(state, "judge", { pages, answer, who, seen: view.content.seen }, keys, label);
    const cards = state.queue.filter((card) => keys.includes(card.key));
    const isDetour = state.detours.length > 0 && !view.isUndone;
    state.undoable = [...state.undoable, { id, keys, label, view, cards, isDetour }].slice(
      -MOST_UNDOABLE,
    );
    state.queue = state.queue.filter((card) => !cards.includes(card));
    state.refusals = state.refusals.filter((each) => !keys.includes(each.key));
    state.readNews = state.progress?.news ?? state.readNews;
    if (view.kind === "list" || view.isUndone) state.detours = state.detours.slice(0, -1);
    if (view.kind === "page") untickEverywhere(state, view.key);
  },

  undo(state, { who }) {
    const last = state.undoable.at(-1);
    if (!last) return tell(state, "There is nothing to undo.");
    if (!who) return tell(state, "Nothing was undone: give your name at the top.");
    post(state, "undo", { of: last.id, who }, last.keys, last.label);
    state.undoable = state.undoable.slice(0, -1);
    state.queue = [...last.cards, ...state.queue.filter((card) => !last.keys.includes(card.key))];
    const shown = state.detours.at(-1);
    if (!last.isDetour && last.cards.length) {
      state.detours = [];
    } else if (last.view.kind === "list" || shown?.kind !== "page" || shown.key !== last.view.key) {
      // After a reload the queue's card is gone, so a detour stands in for it until it is answered.
      state.detours = [
        ...state.detours,
        { ...last.view, isSearched: false, isUndone: !last.isDetour },
      ];
    }
  },

  visit(state, { key }) {
    if (onShow(state)?.kind === "page" && onShow(state).key === key) return;
    state.detours = [...state.detours, { kind: "page", key, content: null }];
  },

  list(state) {
    const view = onShow(state);
    if (!view?.content || view.kind === "list") return;
    if (!view.content.hasAlike) return tell(state, "No other waiting page has this template.");
    state.detours = [
      ...state.detours,
      { kind: "list", key: view.key, content: null, unticked: [], cursor: 0 },
    ];
  },

  point(state, { to }) {
    const view = onShow(state);
    if (view?.content?.pages?.[to]) replaceView(state, view, { cursor: to });
  },

  tick(state) {
    const view = onShow(state);
    const key = view?.content?.pages?.[view.cursor]?.key;
    if (!key) return;
    const others = view.unticked.filter((each) => each !== key);
    replaceView(state, view, { unticked: view.unticked.includes(key) ? others : [...others, key] });
  },

  back(state) {
    // The server learns at once that a list's pages are free.
    if (onShow(state)?.kind === "list") state.due.refill = 0;
    state.detours = state.detours.slice(0, -1);
  },

  dismiss(state) {
    state.refusals = [];
    state.readNews = state.progress?.news ?? state.readNews;
  },

  retrain() {
    return [{ line: "retrain", action: "retrain", fields: {} }];
  },
};

const FROM_OUTSIDE = {
  clock() {},

  return(state) {
    state.activeAt = state.now;
  },

  reply(state, { request, reply }) {
    state.trouble = "";
    const asked = state.busy[request.line];
    state.busy[request.line] = null;
    REPLIES[request.line](state, reply, asked);
  },

  // The server has read the request, and will never do it.
  refusal(state, { request, why }) {
    const asked = state.busy[request.line];
    if (request.line === "refill") return FROM_OUTSIDE.failure(state, { request, why });
    state.busy[request.line] = null;
    if (request.line === "send") return settle(state, asked, [], () => why);
    state.stale = state.stale.filter((key) => key !== asked?.key);
    // The view stays, empty, so that the next answer cannot land on the page beneath it.
    if (state.detours.includes(asked)) replaceView(state, asked, { error: why });
    else state.notice = why;
  },

  // Nobody knows what became of the request.
  failure(state, { request, why }) {
    if (request.line === "retrain") return tell(state, `Retraining may not have begun. ${why}`);
    state.trouble = why;
    state.busy[request.line] = null;
    state.due[request.line] = state.now + RETRY_MS;
  },
};

const REPLIES = {
  send(state, { pages, refused = {} }, sent) {
    settle(state, sent, pages, (key) => refused[key] ?? "It has been judged again since.");
  },

  refill(state, { cards, kept, ...progress }, { held, more }) {
    const before = state.progress;
    const hasRetrained = before?.task === "retrain" && progress.task !== "retrain";
    const isOutdated = before && (before.audit !== progress.audit || hasRetrained);
    const isLost = ({ key }) =>
      !state.touched.includes(key) && (isOutdated || (held.includes(key) && !kept.includes(key)));
    const queue = state.queue.filter((card, place) => place === 0 || !isLost(card));
    const known = [...state.touched, ...queue.map(keyOf)];
    // When an audit begins, the card on show has a score that it hides.
    if (isOutdated && queue.length) state.stale = [...state.stale, queue[0].key];
    state.queue = [...queue, ...cards.filter((card) => !known.includes(card.key))];
    state.progress = { ...progress, left: progress.left ?? before?.left ?? 0 };
    if (progress.left !== null)
      state.recountAt = state.touched.length || isOutdated ? 0 : state.now + RECOUNT_MS;
    const mayGetMore = state.queue.length < CARDS_HELD && (cards.length === more || isOutdated);
    const pause = mayGetMore ? 0 : progress.task ? 500 : state.queue.length ? HEARTBEAT_MS : 3000;
    state.due.refill = Math.min(state.due.refill, state.now + pause);
  },

  load(state, content, asked) {
    if (asked.kind === "stale") return refresh(state, asked.key, content);
    replaceView(state, asked, { content, key: content.key ?? asked.key, cursor: 0 });
    if (asked.kind === "list") state.due.refill = 0;
  },

  retrain(state) {
    state.readNews = "";
    state.progress &&= { ...state.progress, news: "", task: "retrain" };
    state.due.refill = 0;
  },
};

// Each line has one request at a time, so answers arrive in the order that they were given.
function requestsDue(state) {
  const requests = [];
  const isFree = (line) => !state.busy[line] && state.now >= state.due[line];
  const unsent = state.outbox.flatMap((each) => each.keys);
  if (isFree("send") && state.outbox.length) {
    const { id, action, fields } = (state.busy.send = state.outbox[0]);
    requests.push({ line: "send", action, fields: { id, ...fields } });
  }
  const wanted = wantedView(state, unsent);
  if (isFree("load") && wanted) {
    state.busy.load = wanted;
    requests.push({
      line: "load",
      action: wanted.kind === "list" ? "alike" : "card",
      fields: { page: wanted.key },
    });
  }
  // An open tab that nobody uses lets its pages go.
  if (isFree("refill") && state.now - state.activeAt < IDLE_MS) {
    const listed = state.detours.flatMap((view) => view.content?.pages ?? []);
    const held = [...new Set([...state.queue.map(keyOf), ...listed.map(keyOf), ...unsent])].slice(
      0,
      MOST_HELD,
    );
    const more = state.queue.length ? Math.max(CARDS_HELD - state.queue.length, 0) : 1;
    state.touched = unsent;
    state.busy.refill = { held, more };
    state.due.refill = Infinity;
    requests.push({
      line: "refill",
      action: "next",
      fields: { held, more, count: state.now >= state.recountAt },
    });
  }
  return requests;
}

// Nothing is loaded that an answer on its way would put out of date.
function wantedView(state, unsent) {
  const view = state.detours.at(-1);
  if (view && !view.content && !view.error) {
    return (view.kind === "list" ? unsent.length : unsent.includes(view.key)) ? null : view;
  }
  const key = state.stale.find((each) => !unsent.includes(each));
  return key ? { kind: "stale", key } : null;
}

function post(state, action, fields, keys, label) {
  const id = `${state.tab}-${(state.serial += 1)}`;
  state.outbox = [...state.outbox, { id, at: state.now, action, fields, keys, label }];
  state.touched = [...state.touched, ...keys];
  return id;
}

function settle(state, sent, stored, whyNot) {
  const isUndo = sent.action === "undo";
  const refused = sent.keys.filter((key) => !stored.includes(key));
  const done = sent.keys.filter((key) => stored.includes(key));
  const change = isUndo ? -done.length : done.length;
  const which = (key) => (sent.keys.length > 1 ? ` (${key})` : "");
  const text = (key) =>
    `${isUndo ? "Not undone" : "Not saved"}: ${sent.label}${which(key)}. ${whyNot(key)}`;
  // What was never stored needs no undoing.
  const narrowed = (each) => ({ ...each, keys: each.keys.filter((key) => !refused.includes(key)) });
  const hasKeys = (each) => each.keys.length > 0;
  const rest = state.outbox.filter((each) => each.id !== sent.id);
  state.outbox = rest
    .map((each) => (each.fields.of === sent.id ? narrowed(each) : each))
    .filter(hasKeys);
  state.undoable = state.undoable
    .map((each) => (each.id === sent.id ? narrowed(each) : each))
    .filter(hasKeys);
  state.refusals = [...state.refusals, ...refused.map((key) => ({ key, text: text(key) }))];
  const part = refused.length ? `, but for ${refused.length}` : "";
  state.receipt = done.length
    ? { id: sent.id, keys: done, text: `${isUndo ? "Undone" : "Saved"}: ${sent.label}${part}.` }
    : null;
  state.judged = Math.max(state.judged + change, 0);
  const isOnDetour = (key) =>
    state.detours.some((view) => view.kind === "page" && view.key === key);
  state.stale = [...new Set([...state.stale, ...sent.keys.filter(isOnDetour)])];
  if (isUndo || refused.length || state.detours.length) state.recountAt = 0;
  else state.progress &&= { ...state.progress, left: Math.max(state.progress.left - change, 0) };
  state.due.refill = 0;
}

// A colleague's answer counts as seen only once the reviewer has been told of it.
function refresh(state, key, fresh) {
  const isTold = state.refusals.some((each) => each.key === key);
  const newer = (card) =>
    isTold ? fresh : card.version === fresh.version ? { ...fresh, seen: card.seen } : card;
  const isIt = (card) => card?.key === key && fresh.key === key;
  state.stale = state.stale.filter((each) => each !== key);
  state.queue = state.queue.map((card) => (isIt(card) ? newer(card) : card));
  state.detours = state.detours.map((view) =>
    isIt(view.content) ? { ...view, content: newer(view.content) } : view,
  );
}

function tell(state, notice) {
  state.notice = notice;
}

function chosenIn(view) {
  if (!view?.content) return [];
  return view.kind === "list"
    ? view.content.pages.filter((page) => !view.unticked.includes(page.key))
    : [view.content];
}

// A page that got its own answer must not get its list's too.
function untickEverywhere(state, key) {
  state.detours = state.detours.map((view) =>
    view.content?.pages ? { ...view, unticked: [...view.unticked, key] } : view,
  );
}

function replaceView(state, view, changes) {
  state.detours = state.detours.map((each) => (each === view ? { ...view, ...changes } : each));
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const keyOf = (page) => page.key;
