// What can be seen and what can be touched. A box is [left, top, right, bottom] in CSS pixels.

const width = (box) => Math.max(0, box[2] - box[0]);
const height = (box) => Math.max(0, box[3] - box[1]);
const area = (box) => width(box) * height(box);
const at = (box, across, down) => [box[0] + width(box) * across, box[1] + height(box) * down];
const clipped = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
const joined = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];

function boxOf(thing) {
  const rect = thing.getBoundingClientRect();
  return [rect.left, rect.top, rect.right, rect.bottom];
}

function screenBox() {
  const view = window.visualViewport;
  return [view.offsetLeft, view.offsetTop, view.offsetLeft + view.width, view.offsetTop + view.height];
}

// Parents and children as they are drawn, through shadow roots and slots.
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;

// Some component libraries replace `childNodes` with one that leaves out their own markup.
const realChildren = Object.getOwnPropertyDescriptor(Node.prototype, "childNodes").get;

function childrenOf(element) {
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...realChildren.call(element.shadowRoot ?? element)];
}

function holds(outer, inner) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return Boolean(inner);
}

// The elements at a point, the one that takes a touch first.
function stackAt(x, y, root = document) {
  const stack = root.elementsFromPoint(x, y);
  const inner = stack[0]?.shadowRoot;
  return inner && inner !== root ? stackAt(x, y, inner) : stack;
}

function hitAt(x, y, root = document) {
  const hit = root.elementFromPoint(x, y);
  return hit?.shadowRoot && hit.shadowRoot !== root ? hitAt(x, y, hit.shadowRoot) : hit;
}

function opacityOf(colour) {
  const alpha = /(?:^rgba\(.*,|\/)\s*([\d.e-]+)\)$/.exec(colour);
  return alpha ? Number(alpha[1]) : 1;
}

// Whether an element hides what is behind it.
function isOpaque(element) {
  const style = getComputedStyle(element);
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  if (["img", "video", "canvas", "iframe"].includes(element.localName)) return true;
  const hasPicture = style.backgroundImage !== "none" && !/, 0\)|\/ 0\)|transparent/.test(style.backgroundImage);
  return hasPicture || opacityOf(style.backgroundColor) * style.opacity >= 0.7;
}

const SPOTS = [[0.5, 0.5], [0.1, 0.15], [0.9, 0.85], [0.9, 0.15], [0.1, 0.85]];

// Whether some of a box shows. Pages stay in the document under the one in front, so only a hit test can tell.
function isExposed(element, box, backdrop) {
  const shows = (spot) => {
    if (holds(element, hitAt(...at(box, ...spot)))) return true;
    const decider = stackAt(...at(box, ...spot)).find((hit) => {
      return hit === backdrop || holds(element, hit) || holds(hit, element) || isOpaque(hit);
    });
    return Boolean(decider) && (holds(element, decider) || holds(decider, element));
  };
  if (getComputedStyle(element).pointerEvents !== "none") return SPOTS.some(shows);
  // An animation lets the hit test find the element without a change to the document.
  const touchable = element.animate({ pointerEvents: ["auto", "auto"] }, { duration: 1, fill: "both" });
  const exposed = SPOTS.some(shows);
  touchable.cancel();
  return exposed;
}

// The box, or its largest part whose middle a finger reaches, or null if a finger reaches none of it.
function touchableBox(element, box) {
  const owners = [element, ...(element.labels ?? [])];
  const reaches = (across, down) => {
    const hit = hitAt(...at(box, across, down));
    // A hit on slotted text is reported for the component.
    return owners.some((owner) => holds(owner, hit)) || hit === element.getRootNode().host;
  };
  if (reaches(0.5, 0.5)) return box;
  const edges = [[0.5, 0], [0.5, 1], [0, 0.5], [1, 0.5], [0, 0], [1, 1], [1, 0], [0, 1]];
  const parts = edges.map(([x, y]) => {
    // From just inside an edge, as far towards the middle as the element is reached.
    const inwards = (share) => [x + (0.5 - x) * share, y + (0.5 - y) * share];
    if (!reaches(...inwards(0.06))) return null;
    let [near, far] = [0.06, 1];
    for (let turn = 0; turn < 4; turn++) {
      const middle = (near + far) / 2;
      [near, far] = reaches(...inwards(middle)) ? [middle, far] : [near, middle];
    }
    const span = (edge, end) => (edge === 0.5 ? [0, 1] : [Math.min(edge, end), Math.max(edge, end)]);
    const [[left, right], [top, bottom]] = [span(x, inwards(near)[0]), span(y, inwards(near)[1])];
    return [...at(box, left, top), ...at(box, right, bottom)];
  });
  return parts.filter((part) => part && Math.min(width(part), height(part)) >= 3).sort((a, b) => area(b) - area(a))[0] ?? null;
}

// A list's box less the bars that lie over its top and bottom, so that rows leave the tree at its edge.
function uncoveredBox(list, box) {
  const isBar = (x, y) => {
    let hit = hitAt(x, y);
    while (hit && hit !== list && getComputedStyle(hit).position !== "fixed") hit = parentOf(hit);
    return hit !== list;
  };
  const isCovered = (y) => [0.2, 0.8].every((across) => isBar(at(box, across, 0)[0], y));
  const edge = (from, to) => {
    if (!isCovered(from + Math.sign(to - from)) || isCovered(to)) return from;
    while (Math.abs(to - from) > 1) {
      const middle = Math.round((from + to) / 2);
      [from, to] = isCovered(middle) ? [middle, to] : [from, middle];
    }
    return to;
  };
  const middle = Math.round(at(box, 0, 0.5)[1]);
  return [box[0], edge(Math.ceil(box[1]), middle), box[2], edge(Math.floor(box[3]), middle)];
}

// The see-through layer that a dialog, a sheet or a menu lays over the page, if there is one.
function findBackdrop(screen) {
  const isLarge = (element) => area(clipped(boxOf(element), screen)) >= area(screen) * 0.8;
  for (const spot of [[0.03, 0.12], [0.97, 0.3], [0.03, 0.6], [0.97, 0.88], [0.5, 0.07]]) {
    const stack = stackAt(...at(screen, ...spot));
    for (const [depth, element] of stack.entries()) {
      const style = getComputedStyle(element);
      const tint = opacityOf(style.backgroundColor) * style.opacity;
      if (tint > 0.92 && isLarge(element)) break;
      if (!["fixed", "absolute"].includes(style.position) || !isLarge(element)) continue;
      const events = eventsOf(element);
      const catchesTaps = ["click", "pointerdown", "mousedown"].some((name) => events.has(name));
      const covers = stack.slice(depth + 1).some((below) => !holds(below, element) && below.textContent.trim());
      if (covers && (tint > 0.04 || style.backdropFilter !== "none" || catchesTaps)) return element;
    }
  }
  return null;
}
