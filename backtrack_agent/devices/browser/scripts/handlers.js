// Which events an element listens for. This runs before the page's own scripts, so it sees each listener being added.

const listeners = new WeakMap();
const addListener = EventTarget.prototype.addEventListener;
const TOUCH_EVENTS = [
  "click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup", "pointermove",
  "pointercancel", "touchstart", "touchend", "touchmove",
];
// A dialog's panel often has a handler that only keeps a tap from reaching the backdrop.
const DOES_NOTHING = /^(function\s*\w*)?\(?\w*\)?(=>)?\{?(\w+\.(stopPropagation|preventDefault)\(\)[;,]?)*\}?$/;

EventTarget.prototype.addEventListener = function (type, listener, options) {
  if (this instanceof Element && TOUCH_EVENTS.includes(type) && acts(listener)) {
    listeners.set(this, (listeners.get(this) ?? new Set()).add(type));
  }
  return addListener.call(this, type, listener, options);
};

function acts(handler) {
  if (typeof handler !== "function") return Boolean(handler);
  const source = Function.prototype.toString.call(handler);
  return source.length > 120 || !DOES_NOTHING.test(source.replace(/\s/g, ""));
}

function eventsOf(element) {
  const found = new Set(listeners.get(element));
  const add = (name, handler) => TOUCH_EVENTS.includes(name) && acts(handler) && found.add(name);
  // React, Solid and Svelte listen once, on their root, and keep each element's handlers on the element.
  for (const key of Object.keys(element)) {
    if (key.startsWith("_reactListening")) found.clear();
    if (key.startsWith("__reactProps") || key.startsWith("__reactEventHandlers")) {
      for (const [name, handler] of Object.entries(element[key] ?? {})) {
        if (name.startsWith("on")) add(name.slice(2).toLowerCase().replace("double", "dbl"), handler);
      }
    } else if (key.startsWith("$$") || key.startsWith("__")) {
      add(key.slice(2), element[key]);
    }
  }
  for (const name of TOUCH_EVENTS) add(name, element["on" + name]);
  return found;
}
