// Draws the state machine's state. It decides nothing.

import { counted, isOverdue, onShow, unreadNews } from "./machine.js";
import { perform, toElement } from "./server.js";

const byId = (id) => document.getElementById(id);
// The element of each card and list. Waiting cards are laid out already, so that they show at once.
const elements = new Map();
let drawnRefusals;
let previewed;

export const shownFrame = () => document.querySelector(".card.shown iframe");

export function draw(state, { onFrame, isKept }) {
  const view = onShow(state);
  drawStage(state, view, onFrame);
  drawMessages(state, isKept);
  for (const answer of ["yes", "no", "unsure"]) byId(answer).disabled = !view?.content;
  byId("undo").disabled = !state.undoable.length;
  byId("back").disabled = !state.detours.length;
  write(
    "question",
    view?.kind === "list"
      ? "Are the ticked pages entry pages of homepages?"
      : "Is this the entry page of a homepage?",
  );
  if (state.progress) drawProgress(state);
}

function drawStage(state, view, onFrame) {
  const contents = [...state.queue, ...state.detours.map((each) => each.content)].filter(Boolean);
  // Keys that went to a frame which is no longer on show would be lost.
  const focused = document.activeElement?.closest(".card");
  if (focused && focused !== elements.get(view?.content)) byId("stage").focus();
  for (const [content, element] of elements) {
    if (!contents.includes(content) && elements.delete(content)) element.remove();
  }
  for (const content of contents) {
    if (!elements.has(content)) {
      elements.set(content, toElement(content.html));
      onFrame(elements.get(content).querySelector("iframe"));
      byId("stage").append(elements.get(content));
    }
    elements.get(content).classList.toggle("shown", content === view?.content);
  }
  if (view?.content?.pages) drawList(elements.get(view.content), view, onFrame);
  byId("empty").hidden = Boolean(view?.content);
  write("empty", view ? (view.error ?? "One moment…") : whyEmpty(state));
}

function drawList(element, { content, unticked, cursor }, onFrame) {
  element.querySelectorAll("input").forEach((box, place) => {
    box.checked = !unticked.includes(box.dataset.key);
    box.parentElement.classList.toggle("current", place === cursor);
  });
  const page = content.pages[cursor];
  if (!page || (page === previewed && element.querySelector("iframe").srcdoc)) return;
  previewed = page;
  element.querySelector(".current").scrollIntoView({ block: "nearest" });
  preview(element, page, onFrame);
}

// A new frame each time: a change of `srcdoc` would add to the browser's history.
async function preview(element, page, onFrame) {
  const show = (html) => {
    const frame = Object.assign(element.querySelector("iframe").cloneNode(), { srcdoc: html });
    onFrame(frame);
    if (document.activeElement === element.querySelector("iframe")) byId("stage").focus();
    element.querySelector("iframe").replaceWith(frame);
  };
  show("One moment…");
  const { reply } = await perform({ action: "card", fields: { page: page.key } });
  if (page === previewed)
    show(
      reply
        ? toElement(reply.html).querySelector("iframe").srcdoc
        : "This page could not be loaded.",
    );
}

function whyEmpty({ progress, outbox, trouble, busy }) {
  if (trouble) return "The next page will show when the server answers.";
  if (!progress || progress.task || outbox.length || (busy.refill && progress.left))
    return "One moment…";
  return progress.left
    ? "Other reviewers hold the remaining pages."
    : "No page waits for a judgment. The Audit view says what is certified.";
}

function drawMessages(state, isKept) {
  const { outbox, receipt, refusals, trouble } = state;
  const waiting = `${counted(outbox.length, "answer")} not yet confirmed as saved.`;
  const plan = isKept
    ? "This browser keeps what is unsaved, and sends it again."
    : "Keep this tab open: it is trying again.";
  write(
    "trouble",
    isOverdue(state) ? `${waiting} ${trouble || "The server is slow to answer."} ${plan}` : trouble,
  );
  write("notice", state.notice);
  write("news", unreadNews(state));
  write("saving", outbox.length ? `Saving ${counted(outbox.length, "answer")}…` : "");
  write("receipt", receipt?.text ?? "");
  Object.assign(byId("receipt").dataset, {
    id: receipt?.id ?? "",
    keys: receipt?.keys.join(" ") ?? "",
  });
  byId("dismiss").hidden = !refusals.length && !unreadNews(state);
  if (refusals !== drawnRefusals)
    byId("refusals").replaceChildren(...(drawnRefusals = refusals).map(toItem));
}

function toItem({ key, text }) {
  const link = Object.assign(document.createElement("a"), {
    href: `./?${new URLSearchParams({ page: key })}`,
  });
  link.append("Open the page");
  link.dataset.page = key;
  const item = document.createElement("li");
  item.append(text, " ", link);
  return item;
}

function drawProgress({ judged, progress: { audit, left, task } }) {
  const round = audit ? " in this round of the audit" : "";
  write("left", `${judged.toLocaleString("en")} judged, ${left.toLocaleString("en")} left${round}`);
  Object.assign(byId("progress"), { max: judged + left || 1, value: judged });
  byId("retrain").disabled = task === "retrain";
  write("retrain", task === "retrain" ? "Retraining…" : "Retrain");
  byId("skipping").hidden = !audit;
}

// A screen reader would announce even the same text again.
function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
