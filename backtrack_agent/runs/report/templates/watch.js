// Follows report.js on a page that `run --watch` serves. Updates are patched in, so that nothing the reader did is lost.
// A run that has already ended has no such box.
const follow = document.querySelector("#follow input") ?? document.createElement("input");
const notice = document.getElementById("notice");
const pictures = document.querySelector("#pictures defs");
const readerState = new Set(["open", "hidden", "aria-current"]);
const leftAlone = "script, #follow, #notice, #pictures";

function patchAttributes(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (!readerState.has(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (!readerState.has(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

// Sections arrive between others, so a heading tells them apart where an id does not.
function keyOf(node) {
  const heading = node.nodeName === "SECTION" ? node.querySelector("h3")?.firstChild?.nodeValue : "";
  return [node.nodeName, node.id, heading].join();
}

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches(leftAlone) || old.isEqualNode(fresh)) return;
  patchAttributes(old, fresh);
  const unused = Map.groupBy([...old.childNodes], keyOf);
  const pairs = [...fresh.childNodes].map((node) => [unused.get(keyOf(node))?.shift(), node]);
  [...unused.values()].flat().forEach((node) => node.remove());
  // A node that is moved forgets how far it was scrolled, so only new ones are inserted. Texts may move.
  let next = null;
  for (const [kept, node] of pairs.reverse()) {
    if (kept) patch(kept, node);
    if (kept?.nodeType !== Node.ELEMENT_NODE && (!kept || kept.nextSibling !== next)) old.insertBefore(kept ?? node, next);
    next = kept ?? node;
  }
}

function showLatest() {
  if (!follow.checked || !cards.length) return show(current);
  show(cards.length - 1);
  const nav = document.querySelector("nav");
  nav.scrollTop = nav.scrollHeight;
}

function update(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  pictures.append(...fresh.querySelectorAll("#pictures defs > :not(marker)"));
  inPlace(() => {
    patch(document.body, fresh.body);
    findCards();
    showLatest();
  });
}

// What arrives above a card that the reader has scrolled to must not push it down.
function inPlace(change) {
  const card = scrollY > 0 && !follow.checked ? cards[current] : null;
  const top = card?.getBoundingClientRect().top;
  change();
  if (card) scrollBy(0, card.getBoundingClientRect().top - top);
}

function announce(text) {
  notice.textContent = text;
  notice.hidden = false;
  document.getElementById("follow")?.remove();
  document.getElementById("running")?.replaceChildren("unfinished");
}

async function watch() {
  const page = Math.random();
  for (let version = ""; ; ) {
    const query = new URLSearchParams({ page, version, shots: pictures.childElementCount - 1 });
    const news = await (await fetch(`updates?${query}`)).json();
    if (news.html) update(news.html);
    if (news.farewell) return inPlace(() => announce(news.farewell));
    version = news.version;
  }
}

const stay = () => (follow.checked = false);
addEventListener("chosen", stay);
addEventListener("wheel", stay, { passive: true });
addEventListener("scroll", () => scrollY > 0 && stay());
addEventListener("toggle", (event) => event.target.open && stay(), true);
follow.addEventListener("change", () => {
  if (follow.checked) history.replaceState(null, "", location.pathname);
  showLatest();
});
follow.checked = !location.hash;
showLatest();
watch().catch(() => announce("The run no longer answers, so this page may be behind. `backtrack report` shows all that it logged."));
