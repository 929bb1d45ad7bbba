// The judging view. An answer shows the next card at once, and is stored behind it.

import { fetchCard, inTurn, post, toElement } from "./server.js";

const CARDS_HELD = 4;
const RECOUNT_MS = 5000;
const BUTTON_OF_KEY = { y: "yes", n: "no", s: "unsure", u: "undo", escape: "back" };
const byId = (id) => document.getElementById(id);

// The first is on show, unless there is a detour: a neighbour, a searched page or a template's list.
let queue = [];
let detour = null;
// Pages whose answer is on its way to the server.
const unsaved = new Set();
const undoable = [];
let progress = null;
let judged = 0;
let recountAt = 0;
let poll;

const shown = () => detour ?? queue[0];
const isList = (card) => card?.classList.contains("alike");
const boxes = (card) => [...card.querySelectorAll("input")];
const keyOf = (element) => element.dataset.key;

function say(text) {
  byId("notice").textContent = text;
}

function attempt(task) {
  return inTurn(task).catch((error) => say(error.message));
}

function mount(card) {
  const frame = card.querySelector("iframe");
  frame.addEventListener("load", () => {
    frame.contentDocument.addEventListener("keydown", onKey);
    frame.contentDocument.addEventListener("click", onClick);
  });
  byId("stage").append(card);
  return card;
}

function render() {
  for (const card of document.querySelectorAll(".card")) {
    if (card !== detour && !queue.includes(card)) card.remove();
    else card.classList.toggle("shown", card === shown());
  }
  for (const answer of ["yes", "no", "unsure"]) byId(answer).disabled = !shown();
  byId("undo").disabled = !undoable.length;
  byId("back").hidden = !detour;
  byId("question").textContent = isList(detour)
    ? "Are the ticked pages entry pages of homepages?"
    : "Is this the entry page of a homepage?";
  if (progress) renderProgress();
}

function renderProgress() {
  const { audit, task } = progress;
  const left = Math.max(progress.left - unsaved.size, 0);
  const round = audit ? " in this round of the audit" : "";
  byId("left").textContent = `${judged.toLocaleString()} judged, ${left.toLocaleString()} left${round}`;
  Object.assign(byId("progress"), { max: judged + left || 1, value: judged });
  byId("retrain").disabled = task === "retrain";
  byId("retrain").textContent = task === "retrain" ? "Retraining…" : "Retrain";
  byId("empty").hidden = Boolean(shown());
  byId("empty").textContent =
    task || unsaved.size ? "One moment…"
    : left ? "Other reviewers hold the remaining pages."
    : "No page waits for a judgment. The Audit view says what is certified.";
}

async function refill() {
  const listed = isList(detour) ? boxes(detour) : [];
  const held = [...new Set([...unsaved, ...[...queue, ...listed].map(keyOf)])];
  const more = queue.length ? Math.max(CARDS_HELD - queue.length, 0) : 1;
  try {
    const reply = await post("next", { held, more, count: Date.now() >= recountAt });
    if (reply.left !== null) recountAt = Date.now() + RECOUNT_MS;
    reply.left ??= progress.left;
    // When an audit begins, the cards at hand show scores that it hides.
    const outdated = progress && (reply.audit !== progress.audit || retrained(reply));
    if (reply.news && reply.news !== progress?.news && progress) say(reply.news);
    queue = queue.filter((card) => !outdated && reply.kept.includes(keyOf(card)));
    queue.push(...reply.cards.map((html) => mount(toElement(html))));
    progress = reply;
    if (outdated) recountAt = 0;
    render();
    if (queue.length < CARDS_HELD && (reply.cards.length || !more || outdated)) attempt(refill);
  } finally {
    clearTimeout(poll);
    if (!queue.length || progress.task === "retrain") {
      poll = setTimeout(() => attempt(refill), progress?.task ? 300 : 3000);
    }
  }
}

function retrained(reply) {
  return progress.task === "retrain" && reply.task !== "retrain";
}

function answer(answer) {
  const card = shown();
  const chosen = isList(card) ? boxes(card).filter((box) => box.checked) : [card];
  if (!chosen.length) return;
  const pages = Object.fromEntries(chosen.map((each) => [keyOf(each), each.dataset.version]));
  const keys = Object.keys(pages);
  const step = { ids: [], count: keys.length, isDetour: card === detour && !isList(card) };
  const taken = queue.filter((each) => keys.includes(keyOf(each)));
  queue = queue.filter((each) => !taken.includes(each));
  if (isList(detour)) detour = null;
  keys.forEach((key) => unsaved.add(key));
  undoable.push(step);
  judged += step.count;
  say("");
  render();
  attempt(async () => {
    try {
      step.ids = (await post("judge", { pages, answer, who: byId("who").value })).ids;
      if (step.isDetour) recountAt = 0;
      else progress.left -= step.count;
    } catch (error) {
      judged -= step.count;
      step.count = 0;
      if (undoable.includes(step)) undoable.splice(undoable.indexOf(step), 1);
      queue.unshift(...taken.map(mount));
      say(`Your answer was not stored. ${error.message}`);
    }
    keys.forEach((key) => unsaved.delete(key));
    render();
    if (step.isDetour && detour === card) await visit(keys[0]).catch(() => {});
    await refill().catch((error) => step.count && say(error.message));
  });
}

function undo() {
  const step = undoable.pop();
  render();
  attempt(async () => {
    if (!step.ids.length) return;
    const { pages } = await post("undo", { ids: step.ids, who: byId("who").value }).catch((error) => {
      undoable.push(step);
      render();
      throw error;
    });
    judged -= step.count;
    recountAt = 0;
    if (!pages.length) return say("That page has been judged again since, so nothing was undone.");
    const card = mount(await fetchCard(pages[0]));
    detour = step.isDetour ? card : null;
    if (!detour) queue = [card, ...queue.filter((each) => keyOf(each) !== pages[0])];
    render();
    await refill();
  });
}

async function visit(key) {
  detour = mount(await fetchCard(key));
  render();
}

async function listAlike() {
  if (!shown()?.querySelector("[data-alike]")) return;
  const list = toElement((await post("alike", { page: keyOf(shown()) })).list);
  list.addEventListener("focusin", ({ target }) => keyOf(target) && attempt(() => preview(list, target)));
  detour = mount(list);
  render();
  boxes(list)[0]?.focus();
}

async function preview(list, box) {
  if (box !== document.activeElement) return;
  const card = await fetchCard(keyOf(box));
  list.querySelector("iframe").srcdoc = card.querySelector("iframe").srcdoc;
}

function move(step) {
  if (!isList(detour)) return shown()?.querySelector("iframe").contentWindow.scrollBy(0, 160 * step);
  const all = boxes(detour);
  all[all.indexOf(document.activeElement) + step]?.focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId("who")) return event.key === "Enter" && event.target.blur();
  const key = event.key.toLowerCase();
  if (key === "arrowdown" || key === "arrowup") {
    event.preventDefault();
    move(key === "arrowdown" ? 1 : -1);
  } else if (event.repeat) {
    // A key that is held down must not judge pages unseen.
  } else if (key === "t") {
    attempt(listAlike);
  } else if (key in BUTTON_OF_KEY) {
    byId(BUTTON_OF_KEY[key]).click();
  }
}

function onClick(event) {
  const link = event.target.closest("[data-page]");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    window.focus();
    attempt(() => visit(link.dataset.page));
  }
  if (event.target.closest("[data-alike]")) attempt(listAlike);
  event.target.closest(".alike li")?.querySelector("input").focus();
}

for (const id of ["yes", "no", "unsure"]) byId(id).onclick = () => answer(id);
byId("undo").onclick = undo;
byId("back").onclick = () => {
  if (searched && detour && keyOf(detour) === searched && history.length > 1) return history.back();
  detour = null;
  say("");
  render();
};
byId("retrain").onclick = () => {
  const voids = "New verdicts make any audit stale. Your judgments are kept. Retrain?";
  if (progress?.has_audit && !confirm(voids)) return;
  say("");
  attempt(async () => {
    await post("retrain");
    progress = { ...progress, news: "", task: "retrain" };
    await refill();
  });
};
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
addEventListener("pagehide", () => post("leave").catch(() => {}));
addEventListener("pageshow", (event) => event.persisted && location.reload());

const searched = new URLSearchParams(location.search).get("page");
render();
if (searched) attempt(() => visit(searched));
attempt(refill);
