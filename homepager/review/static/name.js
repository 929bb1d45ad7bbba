// The "Judging as" box of every view. The name is in a cookie, so that the server's forms have it.

const box = document.getElementById("who");

function show() {
  const encoded = document.cookie.match(/(?:^|; )homepager_who=([^;]*)/)?.[1] ?? "";
  box.value = new URLSearchParams(`name=${encoded}`).get("name");
}

box.addEventListener("change", () => {
  const name = encodeURIComponent(box.value.trim());
  if (name) document.cookie = `homepager_who=${name}; Max-Age=31536000; Path=/; SameSite=Lax`;
  show();
});
box.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape") show();
  if (event.key === "Escape" || event.key === "Enter") box.blur();
});
// The next person at this tab must not undo the last one's answers.
document.querySelector(".reviewer form").addEventListener("submit", () => sessionStorage.clear());
// Another tab may have changed it.
addEventListener("focus", () => document.activeElement === box || show());
show();
