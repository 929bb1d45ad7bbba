// Talks to the server, one request at a time, so that judgments arrive in the order they were made.

const reviewer = crypto.getRandomValues(new Uint32Array(3)).join("_");
let last = Promise.resolve();

export function inTurn(task) {
  const result = last.then(task);
  last = result.catch(() => {});
  return result;
}

export async function post(action, fields = {}) {
  const body = JSON.stringify({ reviewer, ...fields });
  const headers = { "Content-Type": "application/json" };
  return (await request(action, { method: "POST", body, headers, keepalive: true })).json();
}

export async function fetchCard(key) {
  return toElement(await (await request(`card?${new URLSearchParams({ page: key })}`)).text());
}

// For the server's own templates only, which escape all crawled text.
export function toElement(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer: is `homepager review` still running?");
  });
  if (response.status === 401) throw new Error("Reload this page to sign in again.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}
