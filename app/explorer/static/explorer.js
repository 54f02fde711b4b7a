"use strict";
// Conveniences only: every page works without this.

const working = document.querySelector("#working");
let timer;

function wait() {
  clearTimeout(timer);
  timer = setTimeout(() => (working.hidden = false), 400);
}

function rest() {
  clearTimeout(timer);
  working.hidden = true;
}

// The server ends the work for a page that the browser no longer waits for.
function giveUp() {
  window.stop();
  rest();
}

working.querySelector("button").addEventListener("click", giveUp);
addEventListener("pageshow", () => {
  rest();
  // After Back, the browser would put what was typed later above this page's results.
  for (const form of document.forms) form.reset();
});
addEventListener("hashchange", rest);
addEventListener("submit", wait);

// An address has only the fields that are filled in.
for (const form of document.forms) {
  form.addEventListener("formdata", ({ formData }) => {
    const entries = [...formData];
    for (const [name] of entries) formData.delete(name);
    for (const [name, value] of entries) if (value !== "") formData.append(name, value);
  });
}

// Following an entity shows the same passage again, with the sentence that was at the top where it was.
function keepPlace(link) {
  const sentence = [...document.querySelectorAll(".sentence[id]")].find((one) => one.getBoundingClientRect().top >= 0);
  if (sentence) sessionStorage.place = JSON.stringify([link.href, sentence.id, sentence.getBoundingClientRect().top]);
}

addEventListener("load", () => {
  const [address, id, top] = JSON.parse(sessionStorage.place ?? "[]");
  delete sessionStorage.place;
  if (address === location.href) scrollBy(0, document.getElementById(id).getBoundingClientRect().top - top);
});

addEventListener("click", async (event) => {
  const copy = event.target.closest("[data-copy]");
  if (copy) {
    await navigator.clipboard.writeText(document.getElementById(copy.dataset.copy).textContent);
    copy.textContent = "Copied";
  }
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if ("stay" in link.dataset) keepPlace(link);
  const target = new URL(link.getAttribute("href"), location);
  const isHere = target.href.includes("#") && target.pathname + target.search === location.pathname + location.search;
  if (!isHere && !target.pathname.endsWith(".csv")) wait();
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !working.hidden) {
    giveUp();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form) {
    event.target.form.requestSubmit();
  } else if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    const field = document.querySelector("[data-main]") ?? document.querySelector("form .field :is(input, select)");
    event.preventDefault();
    field.focus();
    field.select?.();
  }
});

// Pointing at a mention brings out its chain.
const mentions = document.querySelectorAll("mark[data-chain]");
for (const type of ["pointerover", "focusin"]) {
  addEventListener(type, (event) => {
    const chain = event.target.closest?.("[data-chain]")?.dataset.chain;
    for (const mention of mentions) mention.classList.toggle("pointed", mention.dataset.chain === chain);
  });
}

// A slow part of a page comes after the rest. If it fails, its link stays, and leads to the cause.
for (const part of document.querySelectorAll("[data-fetch]")) {
  part.setAttribute("aria-busy", "true");
  fetch(part.dataset.fetch)
    .then((response) => response.text())
    .then((html) => {
      const found = new DOMParser().parseFromString(html, "text/html").querySelector("#fetched");
      if (found) part.lastElementChild.replaceChildren(found.content);
    })
    .catch(() => {})
    .finally(() => part.removeAttribute("aria-busy"));
}
