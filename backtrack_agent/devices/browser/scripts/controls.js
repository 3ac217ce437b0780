// A control with what is inside it.

const holdsControls = (nodes) => nodes.some((node) => [...below(node)].some((part) => part.tappable || part.role === "list"));
const textsIn = (nodes) => nodes.flatMap((node) => [...below(node)]).filter((part) => part.role === "text");
const takesLongPress = (events) => events.has("contextmenu") || (events.has("pointerdown") && events.has("pointercancel"));

// It opens and closes a section of its own page.
const discloses = (element) => element.matches("summary, [aria-expanded]:not([aria-haspopup], [role=combobox])");

// The controls, texts and pictures among some nodes, less the groups that hold them.
const outermost = (nodes) => nodes.flatMap((node) => (node.role === "group" ? outermost(node.children) : [node]));

function controlOf(node, stated, events, children) {
  const { element } = node;
  // The parts of a switch or a tab have handlers of their own, but they are one control.
  if (["switch", "radio", "tab"].includes(node.role)) {
    children = children.flatMap((child) => [...below(child)]).filter((part) => part.role === "text" || part.role === "image");
  }
  const [first, ...others] = textsIn(children);
  if (others.length && isInitial(first)) Object.assign(first, { role: "image", text: "" });
  const texts = textsIn(children);
  if (texts.length === 1) texts[0].label = true;
  const name = statedName(element);
  return {
    ...node,
    role: node.role !== "button" ? node.role : discloses(element) ? "disclosure" : texts.length > 1 ? "row" : "button",
    checked: ["switch", "radio"].includes(node.role) && (isChecked(element) ?? false),
    // A name such as "Open Clock" adds nothing to the word "Clock" on the screen.
    name: /\p{L}/u.test(texts[0]?.text ?? "") && name.includes(texts[0].text) ? "" : name,
    selected: isSelected(element),
    // A component library's buttons listen to every event, for their ripple.
    long: takesLongPress(events) && !(stated && events.has("mousedown")),
    children,
  };
}

// A letter in a circle stands for a picture of a person, and does not name its row.
function isInitial(text) {
  const isRound = (element) => {
    const box = boxOf(element);
    const isSquare = Math.abs(width(box) - height(box)) < 2 && width(box) >= 20;
    return isSquare && parseFloat(getComputedStyle(element).borderTopLeftRadius) >= width(box) * 0.4;
  };
  const holders = [text.element, parentOf(text.element)].filter((element) => squeezed(element.textContent) === text.text);
  return [...text.text].length === 1 && holders.some(isRound);
}

// A container can have handlers without being a control: it watches for gestures, closes a menu, or listens on behalf
// of its rows or of the controls that fill it. Then this gives what stands in its place, and otherwise null.
function partsServedBy(container, events, children, screen) {
  if (holdsControls(children)) {
    const parts = outermost(children);
    const controls = parts.filter((part) => part.tappable);
    const filled = controls.reduce((sum, control) => sum + area(control.box), 0) / area(container.box);
    const wrapsOne = parts.length === 1 || (controls.length === 1 && controls[0].role === "field");
    if (filled > (wrapsOne ? 0.4 : 0.8)) return children;
    const onlyWatches = events.size > 0 && !events.has("click") && (!events.has("pointerup") || takesLongPress(events));
    if (!onlyWatches && area(boxOf(container.element)) < area(screen) * 0.5) return null;
    const row = children.find((child) => child.tappable && area(child.box) > area(container.box) * 0.3);
    if (row && takesLongPress(events)) row.long = true;
    return children;
  }
  const items = [...container.element.children].filter((child) => child.matches("li, tr"));
  if (items.length < 2) return null;
  return items.flatMap((element) => {
    const inside = children.filter((child) => holds(element, child.element));
    const box = clipped(boxOf(element), container.box);
    return inside.length ? [{ element, role: "row", box, tappable: true, children: inside }] : [];
  });
}
