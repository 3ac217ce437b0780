"use strict";
// Without this script every entry is shown, one below the other.
const root = document.documentElement;
let cards, links;
let current = 0;

function findCards() {
  cards = [...document.querySelectorAll("article")];
  links = cards.map((card) => document.querySelector(`nav a[href="#${card.id}"]`));
}

function show(index) {
  if (!cards[index]) return;
  current = index;
  cards.forEach((card, at) => {
    card.hidden = at !== index;
    if (at === index) links[at].setAttribute("aria-current", "step");
    else links[at].removeAttribute("aria-current");
  });
}

function go(index) {
  if (!cards[index]) return;
  show(index);
  dispatchEvent(new Event("chosen"));
  history.replaceState(null, "", `#${cards[index].id}`);
  links[index].focus({ preventScroll: true });
  links[index].scrollIntoView({ block: "nearest" });
}

function undoAfter(index) {
  const undos = cards.flatMap((card, at) => ("undo" in card.dataset ? [at] : []));
  return undos.find((at) => at > index) ?? undos[0];
}

function showAddressed() {
  const addressed = cards.findIndex((card) => `#${card.id}` === location.hash);
  show(addressed >= 0 ? addressed : (undoAfter(-1) ?? 0));
}

function switchTheme() {
  const theme = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = theme === "dark" ? "light" : "dark";
}

const keys = new Map([
  ...["ArrowDown", "ArrowRight", "j"].map((key) => [key, () => go(current + 1)]),
  ...["ArrowUp", "ArrowLeft", "k"].map((key) => [key, () => go(current - 1)]),
  ["Home", () => go(0)],
  ["End", () => go(cards.length - 1)],
  ["n", () => go(undoAfter(current))],
  ["t", switchTheme],
]);

addEventListener("keydown", (event) => {
  if (!keys.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys.get(event.key)();
});
addEventListener("hashchange", showAddressed);
document.querySelector("nav").addEventListener("click", (event) => {
  const at = links.indexOf(event.target.closest("a"));
  if (at < 0) return;
  event.preventDefault();
  go(at);
});
const themeButton = document.getElementById("theme");
themeButton.hidden = false;
themeButton.addEventListener("click", switchTheme);
findCards();
showAddressed();
