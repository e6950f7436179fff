// @ts-check
import { newKey } from "./key.js";

// Back can bring a page out of the browser's memory with keys that were used
// already. Adding to the cart once more is a new intention, and needs a new key.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  /** @type {NodeListOf<HTMLInputElement>} */
  const inputs = document.querySelectorAll("form:not([data-keep-key]) input[name=idempotency_key]");
  for (const input of inputs) input.value = newKey();
});
