// Makes the state machine's requests, and turns what comes of each into its event.

// A frozen server accepts a connection and never answers.
const SEND_MS = 10_000;
const OTHER_MS = 30_000;

export const tab = crypto.getRandomValues(new Uint32Array(3)).join("_");
export const collection = document.getElementById("stage").dataset.collection;

export async function perform(request) {
  const { line, action, fields } = request;
  try {
    const response = await ask(
      action,
      fields,
      AbortSignal.timeout(line === "send" ? SEND_MS : OTHER_MS),
    );
    const text = await response.text();
    if (response.ok) return { type: "reply", request, reply: replyTo(action, text) };
    if (response.status === 400) return { type: "refusal", request, why: text };
    return { type: "failure", request, why: whyFailed(response, text) };
  } catch {
    return {
      type: "failure",
      request,
      why: "The server does not answer: is the review page still running?",
    };
  }
}

// For the server's own templates only, which escape all crawled text.
export function toElement(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

function ask(action, fields, signal) {
  if (action === "card") return fetch(`card?${new URLSearchParams(fields)}`, { signal });
  const body = JSON.stringify({ reviewer: tab, ...fields });
  const headers = { "Content-Type": "application/json", "Homepager-Collection": collection };
  // Such a request outlives its tab, but a browser refuses a long one.
  const keepalive = body.length < 4000;
  return fetch(action, { method: "POST", body, headers, signal, keepalive });
}

function whyFailed({ status, headers }, text) {
  if (status === 401) return "You are signed out: reload this page to sign in again.";
  return headers.get("Content-Type")?.startsWith("text/plain")
    ? text
    : `The server answered ${status}.`;
}

function replyTo(action, text) {
  if (action === "card") return toCard(text);
  const reply = JSON.parse(text);
  if (action === "alike") return toList(reply.list);
  return action === "next" ? { ...reply, cards: reply.cards.map(toCard) } : reply;
}

function toCard(html) {
  const element = toElement(html);
  const { key, version, seen } = element.dataset;
  const title = element.querySelector("h2").textContent.slice(0, 80);
  return {
    key,
    version,
    seen: Number(seen),
    title,
    hasAlike: Boolean(element.querySelector("[data-alike]")),
    html,
  };
}

function toList(html) {
  const element = toElement(html);
  const pages = [...element.querySelectorAll("input")].map((box) => ({ ...box.dataset }));
  return { pages, seen: Number(element.dataset.seen), html };
}
