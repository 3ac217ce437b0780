// Waiting until the page has finished answering an action: its transitions, its short timers and its changes.

// Longer timers hide a message or tick a clock. They are not part of the answer.
const LONGEST_TIMER = 800;
// A timer that keeps setting the next one is a ticker.
const LONGEST_CHAIN = 2;
const LONGEST_ANIMATION = 1500;
const QUIET = 50;
const MOST_CHURN = 400;

const setTimer = window.setTimeout.bind(window);
const clearTimer = window.clearTimeout.bind(window);
const timers = new Set();
let chain = 0;

window.setTimeout = (callback, delay, ...rest) => {
  if (typeof callback !== "function" || delay > LONGEST_TIMER) return setTimer(callback, delay, ...rest);
  const link = chain + 1;
  const id = setTimer(() => {
    timers.delete(id);
    chain = link;
    try {
      callback.apply(window, rest);
    } finally {
      chain = 0;
    }
  }, delay);
  if (link <= LONGEST_CHAIN) timers.add(id);
  return id;
};
window.clearTimeout = (id) => (timers.delete(id), clearTimer(id));

// When the page last changed or scrolled. Shadow roots are watched from the first time that they are read.
const stirred = { changed: 0, scrolled: 0 };
const changes = new MutationObserver(() => (stirred.changed = performance.now()));
const watch = (root) => changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
watch(document);
addListener.call(window, "scroll", () => (stirred.scrolled = performance.now()), true);
for (const type of ["pointerup", "keyup", "input", "change", "focusin", "focusout", "transitionend", "animationend"]) {
  addListener.call(window, type, () => (stirred.changed = performance.now()), true);
}

function isAnimating() {
  return document.getAnimations().some((animation) => {
    return animation.playState === "running" && animation.effect?.getComputedTiming().endTime <= LONGEST_ANIMATION;
  });
}

// `splash` is a selector for something that shows only while an app starts.
async function calm(limit, splash) {
  const began = performance.now();
  for (let now = began; now - began < limit; now = performance.now()) {
    // A page that never stops changing, such as a stopwatch, is left to the comparison of whole pages.
    const isChanging = now - Math.max(began, stirred.changed) < QUIET && now - began < MOST_CHURN;
    const isWaiting = timers.size > 0 && now - began < LONGEST_TIMER * 1.5;
    const isStarting = splash && document.querySelector(splash)?.checkVisibility({ visibilityProperty: true });
    if (!(isChanging || isWaiting || isStarting || now - stirred.scrolled < QUIET * 2 || isAnimating())) break;
    await new Promise((resolve) => setTimer(resolve, 20));
  }
}
