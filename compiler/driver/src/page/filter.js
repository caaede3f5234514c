// Hides the methods that do not match the form. The address may fill it in, as in `index.html?text=Shelf&status=failed`.
"use strict";

const form = document.querySelector("form");
const methods = [...document.querySelectorAll("section")].map((element) => ({
  element,
  text: `${element.parentElement.firstElementChild.textContent}.${element.dataset.name} ${element.textContent}`.toLowerCase(),
}));

function filter() {
  const words = form.elements.text.value.toLowerCase().split(/\s+/);
  const status = form.elements.status.value;
  for (const { element, text } of methods) {
    element.hidden = !words.every((word) => text.includes(word)) || (status !== "" && element.dataset.status !== status);
  }
  for (const group of document.querySelectorAll("article")) {
    group.hidden = group.querySelector("section:not([hidden])") === null;
  }
  form.elements.shown.value = `${methods.filter(({ element }) => !element.hidden).length} of ${methods.length} methods`;
}

const asked = new URLSearchParams(location.search);
for (const name of ["text", "status"]) {
  form.elements[name].value = asked.get(name) ?? "";
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
filter();
