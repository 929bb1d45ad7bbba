// Keeps the page's #live part up to date, and reloads the page once the server has no such part.

const offline = document.getElementById("offline");
const live = document.getElementById("live");
let shown = live.innerHTML;

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(15_000) });
  if (response.status === 401) return location.reload();
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("live");
  if (!fresh) return location.replace(location.href.split("#")[0]);
  live.dataset.seconds = fresh.dataset.seconds;
  if (fresh.innerHTML === shown || !getSelection().isCollapsed) return;
  shown = fresh.innerHTML;
  const focused = live.contains(document.activeElement) && document.activeElement.href;
  live.replaceChildren(...fresh.childNodes);
  [...live.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}

for (;;) {
  await new Promise((resolve) => setTimeout(resolve, 1000 * live.dataset.seconds));
  if (!document.hidden) offline.hidden = await refresh().then(() => true, () => false);
}
