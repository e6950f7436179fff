// @ts-check
// Makes the key at the confirm click, and sends the form under that key until
// the shop has answered. Without this script, the key in the page stands in.
import { newKey } from "./key.js";

/** @typedef {{review: string, key: string}} Click A confirm click, and the review that it was for. */

// The shop answers in milliseconds; ten seconds leave room for a poor mobile link.
const ANSWER_TIMEOUT_MS = 10_000;
const PAUSES_MS = [500, 1000, 2000, 4000, 8000];
const STORAGE_NAME = "semel.click";

const form = /** @type {HTMLFormElement} */ (document.getElementById("confirm"));
const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
const progress = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
const idleText = progress.textContent;

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

let sending = false;
let click = recall();
// Another review is another intention.
if (click?.review !== field("review").value) remember(null);

/** @returns {Click | null} */
function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_NAME) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Click | null} value */
function remember(value) {
  click = value;
  try {
    sessionStorage.setItem(STORAGE_NAME, JSON.stringify(value));
  } catch {
    // Without storage a reload makes a new key, but a cart still makes only one order.
  }
}

/** @param {"idle" | "sending" | "retrying"} state */
function show(state) {
  sending = state !== "idle";
  // Unlike "disabled", this keeps the keyboard's focus on the button.
  button.setAttribute("aria-disabled", String(sending));
  progress.dataset.state = state;
  progress.textContent = progress.dataset[state] ?? idleText;
}

/**
 * Sends the form once.
 * @param {URLSearchParams} body
 * @returns {Promise<Response | null>} The shop's verdict, or null if the outcome is unknown.
 */
async function send(body) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), ANSWER_TIMEOUT_MS);
  try {
    const response = await fetch(form.action, { method: "POST", body, signal: timeout.signal });
    const tryAgain = response.status >= 500 || [408, 409, 429].includes(response.status);
    // The shop never answers this form with a plain 200, but a Wi-Fi's sign-in page does.
    return tryAgain || (response.ok && !response.redirected) ? null : response;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Waits before the next try, but no longer than it takes the network to come back.
 * @param {number} tries
 * @returns {Promise<void>}
 */
function pause(tries) {
  return new Promise((resolve) => {
    const wake = () => {
      removeEventListener("online", wake);
      resolve();
    };
    addEventListener("online", wake);
    setTimeout(wake, PAUSES_MS[Math.min(tries, PAUSES_MS.length - 1)]);
  });
}

async function placeOrder() {
  if (sending) return;
  const key = click?.key ?? newKey();
  remember({ review: field("review").value, key });
  field("idempotency_key").value = key;
  const body = new URLSearchParams(Array.from(new FormData(form), ([name, value]) => [name, String(value)]));

  show("sending");
  let verdict;
  for (let tries = 0; !(verdict = await send(body)); tries++) {
    show("retrying");
    await pause(tries);
  }

  // Back may bring this page out of the browser's memory, and its button must work then.
  addEventListener("pageshow", () => show("idle"), { once: true });
  if (!verdict.redirected) {
    // Let the browser fetch the refusal again, and show it.
    form.submit();
    return;
  }
  // A refusal stays with its key, so the next click needs a new one.
  if (!new URL(verdict.url).pathname.startsWith("/orders/")) remember(null);
  location.assign(verdict.url);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  placeOrder();
});

// A reload carries the click on. Coming back by any other way waits for a new
// click, as the buyer may have had second thoughts.
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if (click && arrival?.type === "reload") placeOrder();
