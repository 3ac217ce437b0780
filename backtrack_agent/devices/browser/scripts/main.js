// What the device calls, and two changes of style that make a page behave as it would on a phone.

function focusedElement(root = document) {
  const element = root.activeElement;
  return element?.shadowRoot?.activeElement ? focusedElement(element.shadowRoot) : element;
}

// A page is read twice to see that it has settled. Not every change can be seen coming, so a tree is soon stale.
const FRESH = 200;
let latest = { time: -Infinity };

function freshTree(system) {
  const isStale = Math.max(stirred.changed, stirred.scrolled, performance.now() - FRESH) >= latest.time;
  if (isStale || isAnimating()) latest = { tree: readTree(system), time: performance.now() };
  return latest.tree;
}

const styles = new CSSStyleSheet();
// A blinking caret makes two pictures of one page differ. A native menu of options is drawn outside the page.
styles.replaceSync("* { caret-color: transparent !important } select, ::picker(select) { appearance: base-select !important }");
document.adoptedStyleSheets = [...document.adoptedStyleSheets, styles];

Object.defineProperty(window, Symbol.for("backtrack"), { value: { readTree: freshTree, placeOfFrame, calm, focusedElement } });
