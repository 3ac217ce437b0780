// What an element is: by its tag or its ARIA role where it has one, and else by its handlers and its looks.

const ARIA_ROLES = {
  button: "button", link: "button", menuitem: "row", option: "row", treeitem: "row", combobox: "button", tab: "tab",
  switch: "switch", checkbox: "switch", menuitemcheckbox: "switch", radio: "radio", menuitemradio: "radio",
  slider: "slider", progressbar: "progress",
};
const TAG_ROLES = {
  button: "button", summary: "button", select: "button", option: "row", textarea: "field", progress: "progress",
  canvas: "canvas", video: "canvas", embed: "canvas", object: "canvas", iframe: "frame",
};
const INPUT_ROLES = {
  checkbox: "switch", radio: "radio", range: "slider", button: "button", submit: "button", reset: "button",
  image: "button", file: "button", color: "button",
};
const TAPS = ["click", "dblclick", "pointerup", "mouseup", "touchend", "pointerdown", "mousedown", "touchstart"];
const ICON_CLASS = /(?:^|\s)(?:lucide|fa|bi|mdi|ti|ri|ph|feather|anticon|[a-z]*-?icon|glyphicon)-+([a-z][a-z\d-]*)/g;
const ICON_STYLE = /^(solid|regular|light|brands|fw|lg|sm|xs|\dx|font|only|button|wrap\w*|inner|container|default)$/;

const squeezed = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const classesOf = (element) => element.getAttribute("class") ?? "";
const isToggleInput = (element) => element?.localName === "input" && ["checkbox", "radio"].includes(element.type);

function statedRole(element) {
  const tag = element.localName;
  if (tag === "input") return INPUT_ROLES[element.type] ?? (element.readOnly ? "button" : "field");
  if (element.isContentEditable && !element.parentElement?.isContentEditable) return "field";
  if (tag === "label" && standsForItsInput(element)) return INPUT_ROLES[element.control.type];
  const role = ARIA_ROLES[element.getAttribute("role")] ?? TAG_ROLES[tag];
  if (role === "button" && element.hasAttribute("aria-pressed")) return "switch";
  return role ?? (tag === "a" && element.hasAttribute("href") ? "button" : null);
}

// A styled checkbox is a label around an input, or beside one that is hidden.
function standsForItsInput(label) {
  const input = label.control;
  if (!isToggleInput(input)) return false;
  return label.contains(input) || area(boxOf(input)) < 16 || !input.checkVisibility({ opacityProperty: true });
}

function guessedRole(element, style, box, events, scope) {
  if (isSpinner(element, style, box)) return "progress";
  // A field's label only passes the tap on.
  if (element.control) return null;
  const drags = events.has("pointermove") || events.has("touchmove");
  if (drags && width(box) > 120 && height(box) <= 56 && !element.textContent.trim()) return "slider";
  // A styled slider keeps its value in a hidden input, or on its thumb.
  if (height(box) <= 64 && TAPS.some((name) => events.has(name)) && thumbOf(element)) return "slider";
  // A large area that follows the finger is a pager or a gesture catcher, and not a button.
  const isLarge = area(box) > area(scope.screen) * 0.4;
  const takesTaps = isLarge ? events.has("click") : TAPS.some((name) => events.has(name));
  // The cursor is inherited, so only the element that sets it counts.
  const invites = style.cursor === "pointer" && scope.cursor !== "pointer" && !scope.inControl;
  return takesTaps || invites ? "button" : null;
}

function thumbOf(element) {
  const thumbs = (element.shadowRoot ?? element).querySelectorAll("input[type=range], [role=slider]");
  return thumbs.length === 1 && width(boxOf(thumbs[0])) < 64 ? thumbs[0] : null;
}

function isSpinner(element, style, box) {
  const spins = style.animationIterationCount.includes("infinite") && /spin|rotat|load/i.test(style.animationName);
  return spins && parseFloat(style.animationDuration) <= 2.5 && width(box) < 120 && element.localName !== "img";
}

// True or false for a pill with a round knob at one end, and null for anything else.
function drawnSwitchState(element, style, box) {
  const [long, short] = [width(box), height(box)];
  const isPill = parseFloat(style.borderTopLeftRadius) >= short * 0.4;
  if (!isPill || short < 12 || short > 44 || long < short * 1.4 || long > short * 2.8) return null;
  if (element.textContent.trim()) return null;
  const isKnob = (across, down) => Math.abs(across - down) <= 3 && down >= short * 0.45 && across < long * 0.75;
  let middle = null;
  for (const inner of element.querySelectorAll(":not(svg, svg *, img, input)")) {
    const knob = boxOf(inner);
    if (isKnob(width(knob), height(knob))) middle ??= at(knob, 0.5, 0.5)[0] - box[0];
  }
  for (const part of ["::before", "::after"]) {
    const knob = getComputedStyle(element, part);
    const [across, down, left] = [knob.width, knob.height, knob.left].map(parseFloat);
    if (knob.content === "none" || !isKnob(across, down)) continue;
    const slid = new DOMMatrix(knob.transform).e + (parseFloat(knob.translate) || 0) * (/%/.test(knob.translate) ? across / 100 : 1);
    middle ??= (left || 0) + slid + across / 2;
  }
  if (middle === null || Math.abs(middle - long / 2) < 2) return null;
  return middle > long / 2 !== (style.direction === "rtl");
}

function isChecked(element) {
  const input = element.localName === "label" ? element.control : element;
  if (isToggleInput(input)) return input.checked;
  const stated = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  return stated === null ? null : stated === "true";
}

function isSelected(element) {
  const current = element.getAttribute("aria-current");
  if (element.selected === true || element.getAttribute("aria-selected") === "true") return true;
  return (current !== null && current !== "false") || /(^|\s|--|\bis-)(active|selected)(\s|$)/.test(classesOf(element));
}

// The name that the page gives an element, apart from the text inside it.
function statedName(element) {
  const root = element.getRootNode();
  const labels = (element.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => root.getElementById?.(id));
  const wordsOf = (label) => [...(label?.childNodes ?? [])].filter((node) => node !== element).map((node) => node.textContent);
  const named = (list) => squeezed([...list].flatMap(wordsOf).join(" "));
  const attribute = (name) => squeezed(element.getAttribute(name));
  const title = element.localName === "svg" ? squeezed(element.querySelector("title")?.textContent) : "";
  return named(labels) || attribute("aria-label") || named(element.labels ?? []) || attribute("alt") || attribute("title") || title;
}

// The name that an icon set gives a picture, such as "trash" or "arrow-left".
function iconName(element) {
  const byClass = [...classesOf(element).matchAll(ICON_CLASS)].map((found) => found[1]).filter((name) => !ICON_STYLE.test(name));
  const sprite = element.localName === "svg" ? element.querySelector("use") : null;
  const reference = sprite?.getAttribute("href") ?? sprite?.getAttribute("xlink:href") ?? "";
  const tested = /^(\w+)Icon$/.exec(element.getAttribute("data-testid") ?? "");
  const named = element.localName.endsWith("-icon") ? element.getAttribute("name") : null;
  return byClass.at(-1) ?? tested?.[1] ?? named ?? element.getAttribute("data-icon") ?? reference.split("#")[1] ?? "";
}

// Generated ids hold digits or colons, and differ from one visit to the next.
function idOf(element) {
  const part = element.localName === "button" ? /__([a-z-]+)/.exec(classesOf(element))?.[1] : "";
  const id = element.getAttribute("id") || element.getAttribute("name") || element.getAttribute("data-testid") || part || "";
  return /^[A-Za-z][A-Za-z_.-]*$/.test(id) ? id : "";
}

function isDialog(element) {
  const role = element.getAttribute("role");
  const isModal = role === "alertdialog" || (role === "dialog" && element.getAttribute("aria-modal") === "true");
  return isModal || (element.localName === "dialog" && element.matches(":modal"));
}

// A toast or a snackbar. With no mark of that, it is a few words on a dark plate that floats in the middle.
function isPassingMessage(element, style, box, screen) {
  const floats = ["fixed", "absolute"].includes(style.position);
  const isMarked = /toast|snackbar/i.test(`${element.localName} ${classesOf(element)}`);
  if (isMarked || (floats && element.matches("[role=status], [role=alert], [aria-live]"))) return true;
  if (!floats || !(Number(style.zIndex) >= 40) || height(box) > 160) return false;
  const plate = [element, ...element.children].find((part) => opacityOf(getComputedStyle(part).backgroundColor) > 0.5);
  if (!plate || !plate.textContent.trim() || plate.querySelector("button, input, a")) return false;
  const [middle, down] = at(boxOf(plate), 0.5, 0.5);
  const isCentred = Math.abs(middle - at(screen, 0.5, 0.5)[0]) < 8 && width(boxOf(plate)) < width(screen) * 0.95;
  return isCentred && down > height(screen) * 0.12 && lightnessOf(getComputedStyle(plate).backgroundColor) < 0.4;
}

const swatch = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

// From 0 for black to 1 for white, in whichever colour space the page wrote it.
function lightnessOf(colour) {
  swatch.clearRect(0, 0, 1, 1);
  swatch.fillStyle = colour;
  swatch.fillRect(0, 0, 1, 1);
  const [red, green, blue] = swatch.getImageData(0, 0, 1, 1).data;
  return (0.3 * red + 0.59 * green + 0.11 * blue) / 255;
}
