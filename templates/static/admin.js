// @ts-check

const GUARD_MS = 5000;

// The key makes a double click act once. But a token is shown only in the first
// answer, which a second click would make the browser throw away.
/** @type {WeakMap<EventTarget, number>} */
const sentAt = new WeakMap();
addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  if (event.timeStamp - (sentAt.get(form) ?? -Infinity) < GUARD_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});

// Pages on plain HTTP have no clipboard. There, a tap selects the whole text.
/** @type {NodeListOf<HTMLButtonElement>} */
const copyButtons = document.querySelectorAll(".copyable button");
for (const button of copyButtons) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "");
    button.textContent = button.dataset.copied ?? "";
  });
}

// A page that waits for something reloads once, when that is over: one that reloaded all the time could not be read aloud.
const WAITING = "meta[name=waiting]";
const LOOK_MS = 1500;

async function lookAgain() {
  const html = await fetch(location.href).then((response) => response.text()).catch(() => null);
  if (html !== null && !new DOMParser().parseFromString(html, "text/html").querySelector(WAITING)) location.assign(location.href);
  else setTimeout(lookAgain, LOOK_MS);
}
if (document.querySelector(WAITING)) setTimeout(lookAgain, LOOK_MS);
