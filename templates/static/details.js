// @ts-check

// Offers only the shipping methods that go to the chosen country. Without this, the shop says so after the form is sent.
const country = /** @type {HTMLSelectElement} */ (document.getElementById("country"));
/** @type {HTMLLabelElement[]} */
const methods = Array.from(document.querySelectorAll("label[data-countries]"));

function offerMethods() {
  for (const label of methods) label.hidden = !label.dataset.countries?.split(" ").includes(country.value);
  const offered = methods.filter((label) => !label.hidden).map((label) => /** @type {HTMLInputElement} */ (label.control));
  if (offered.length > 0 && !offered.some((radio) => radio.checked)) offered[0].checked = true;
}

country.addEventListener("change", offerMethods);
addEventListener("pageshow", offerMethods);
offerMethods();
