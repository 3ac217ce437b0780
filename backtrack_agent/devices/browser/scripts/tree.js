// The view tree of what is visible. `reading.py` turns it into the nodes that the rest of the program knows.

const UNSEEN = new Set(["head", "script", "style", "template", "noscript", "datalist"]);
const LEAVES = new Set(["field", "slider", "progress", "canvas", "frame"]);
const CONTROLS = new Set(["button", "row", "tab", "switch", "radio", "field", "slider"]);
// In a list, a box of more than this height is a section, and its parts are the rows.
const TALLEST_ROW = 150;
const MOST_TEXT = 2000;
let frames = [];

// `system` maps the kinds of window that are not the app's, "keyboard" and "bar", to selectors.
function readTree(system) {
  const screen = screenBox();
  const windows = [];
  const found = Object.entries(system).flatMap(([role, selector]) => [...document.querySelectorAll(selector)].map((element) => ({ role, element })));
  for (const { role, element } of found) {
    const box = clipped(boxOf(element), screen);
    const clock = /^\d+:\d\d/.exec(element.innerText);
    if (area(box)) windows.push({ role, box, children: role === "bar" && clock ? [{ role: "clock", box, text: clock[0] }] : [] });
    if (area(box) && role === "keyboard") screen[3] = box[1];
  }
  frames = [];
  const page = { skipped: new Set(found.map((one) => one.element)), floating: [], backdrop: findBackdrop(screen), dialog: null, options: [] };
  const flow = { clip: screen, inList: false };
  const scope = { page, screen, flow, positioned: flow, cursor: "auto", inControl: false };
  const body = visit(document.documentElement, scope);
  const nodes = inReadingOrder([...body, ...page.floating]);
  markSelection(nodes, Boolean(page.backdrop));
  const isModal = Boolean(page.backdrop ?? page.dialog) && nodes.length > 0;
  // A phone shows an open select as a dialog of its options.
  if (page.options.length) windows.push(dialogOf(page.options, {}, screen));
  else windows.push(isModal ? dialogOf(nodes, page, screen) : { role: "window", box: screenBox(), children: nodes });
  const zoom = window.visualViewport.scale;
  const shown = (key, value) => (key === "element" || value === "" || value === false ? undefined : value);
  return JSON.stringify({ windows, heading: headingOf(nodes, screen), origin: screenBox().slice(0, 2), zoom }, shown);
}

// What floats has no place in the document's order, so bars go where they are drawn.
function inReadingOrder(nodes) {
  return nodes.map((node, index) => ({ node, index })).sort((a, b) => a.node.box[1] - b.node.box[1] || a.index - b.index).map((one) => one.node);
}

function dialogOf(nodes, page, screen) {
  const inside = page.dialog ? nodes.filter((node) => holds(page.dialog, node.element)) : nodes;
  const children = inside.length ? inside : nodes;
  const box = children.map((node) => node.box).reduce(joined);
  const [left, top, right, bottom] = screen;
  const margins = [[left, top, right, box[1]], [left, box[3], right, bottom], [left, top, box[0], bottom], [box[2], top, right, bottom]];
  const catcher = page.backdrop;
  const closes = catcher && [catcher, parentOf(catcher)].some((element) => TAPS.some((name) => eventsOf(element).has(name)));
  const isBare = (margin) => area(margin) && stackAt(...at(margin, 0.5, 0.5)).every((hit, depth, stack) => depth >= stack.indexOf(catcher) && stack.includes(catcher) || !isOpaque(hit));
  const outside = closes ? margins.sort((a, b) => area(b) - area(a)).find(isBare) : null;
  return { role: "dialog", box, children: outside ? [...children, { role: "backdrop", box: outside, tappable: true }] : children };
}

// The heading of a page whose top scrolls away with its content. It names the page however far that has gone.
function headingOf(nodes, screen) {
  const list = nodes.flatMap((node) => [...below(node)]).find((node) => node.role === "list" && node.box[1] < height(screen) * 0.08);
  const headings = list?.element.querySelectorAll("h1, h2, [role=heading]") ?? [];
  return squeezed([...headings].find((heading) => heading.checkVisibility())?.textContent);
}

function visit(element, scope) {
  const { page, screen } = scope;
  if (page.skipped.has(element) || element.inert) return [];
  const style = getComputedStyle(element);
  // Styled controls often lie under a transparent input, which takes the touch.
  if (style.display === "none" || (style.opacity < 0.05 && !element.matches("input, select, textarea"))) return [];
  if (element.localName === "details" && !element.open) return [...element.children].filter((child) => child.localName === "summary").flatMap((child) => visit(child, scope));
  if (element.shadowRoot) watch(element.shadowRoot);
  const isRoot = element === document.documentElement;
  const isOption = element.matches("select:open option");
  const isFixed = style.position === "fixed" || isOption || element.matches(":modal, :popover-open");
  const flow = isFixed ? { clip: screen, inList: false } : style.position === "absolute" ? scope.positioned : scope.flow;
  const whole = isRoot ? screen : boxOf(element);
  const box = clipped(whole, flow.clip);
  const isShown = style.visibility === "visible" && width(box) >= 2 && height(box) >= 2;
  const nodes = nodesOf(element, style, { whole, box, isShown, isRoot }, { ...scope, flow, inControl: scope.inControl && !isFixed });
  const isStuck = style.position === "sticky" && !scope.inControl;
  if (!isFixed && !(scope.flow.inList && (!flow.inList || isStuck))) return nodes;
  // It does not move with the list or belong to the control that it is written in.
  (isOption ? page.options : page.floating).push(...nodes);
  return [];
}

function nodesOf(element, style, { whole, box, isShown, isRoot }, scope) {
  const { page, screen } = scope;
  const isPage = isRoot || element === document.body || element === page.backdrop;
  const events = isShown && !isPage ? eventsOf(element) : new Set();
  const stated = isShown && !isPage ? statedRole(element) : null;
  let role = stated ?? (isShown && !isPage ? guessedRole(element, style, whole, events, scope) : null);
  if (isToggleInput(element) && [...element.labels].some((label) => standsForItsInput(label) && area(boxOf(label)))) return [];
  const reach = CONTROLS.has(role) ? touchableBox(element, box) : null;
  const isDisabled = element.matches(":disabled, [aria-disabled=true]");
  const shows = () => isShown && isExposed(element, box, page.backdrop);
  if (role && !reach && !((isDisabled || !CONTROLS.has(role)) && shows())) role = null;

  const node = { element, role, box: reach ?? box, id: idOf(element), tappable: CONTROLS.has(role), disabled: isDisabled };
  const drawn = isShown && !["field", "radio", "slider"].includes(role) ? drawnSwitchState(element, style, whole) : null;
  if (drawn !== null && (role || shows())) return [{ ...node, role: "switch", checked: isChecked(element) ?? drawn, name: statedName(element) }];
  if (LEAVES.has(role) || element.matches("input, textarea, select:not(:open)")) return role ? [leafOf(node)] : [];
  const icon = isShown ? iconName(element) : "";
  if (element.matches("svg, img") || (icon && !element.textContent.trim() && !element.querySelector("svg, img, button"))) {
    return role || shows() ? [{ ...node, role: role ?? "image", name: statedName(element), icon }] : [];
  }

  const scrolls = isShown ? scrollOf(element, style, isRoot) : null;
  const view = scrolls === "upright" ? uncoveredBox(element, box) : box;
  const inner = innerScope(style, scrolls ? view : whole, scrolls, isRoot, scope);
  let children = contentOf(element, { ...inner, cursor: style.cursor, inControl: !scrolls && (scope.inControl || node.tappable) });
  if (children.length && isDialog(element)) page.dialog = element;
  markSelection(children, Boolean(page.backdrop));
  if (scrolls) return children.length ? [{ ...node, role: "list", box: view, tappable: false, sideways: scrolls === "sideways", children }] : [];
  const isPassing = children.length && !stated && !scope.inControl && isPassingMessage(element, style, whole, screen);
  const parts = role && !stated ? partsServedBy(node, events, children, screen) : null;
  if (role && !parts && !isPassing) return [controlOf(node, stated, events, children)];
  children = parts ?? children;
  if (!children.length) return isShown && element.getAttribute("role") === "img" && shows() ? [{ ...node, role: "image", name: statedName(element) }] : [];
  const around = children.map((child) => child.box).reduce(joined);
  if (isPassing) return [{ element, role: "toast", box: around, children }];
  const isGroup = element.childNodes.length > 1 && isShown && height(whole) <= TALLEST_ROW && !children.some((child) => child.role === "list");
  return isGroup ? [{ element, role: "group", box: joined(box, around), children }] : children;
}

function innerScope(style, box, scrolls, isRoot, scope) {
  const hasBox = !["contents", "inline"].includes(style.display) && !scope.overflowsToRoot;
  const cuts = [style.overflowX, style.overflowY].map((overflow) => scrolls || (hasBox && overflow !== "visible"));
  const edges = box.map((edge, side) => (cuts[side % 2] ? edge : side < 2 ? -Infinity : Infinity));
  const flow = { clip: clipped(scope.flow.clip, edges), inList: Boolean(scrolls) || scope.flow.inList };
  const isAnchor = style.position !== "static" || style.transform !== "none" || isRoot;
  const overflowsToRoot = isRoot && style.overflow === "visible";
  return { ...scope, flow, positioned: isAnchor ? flow : scope.positioned, overflowsToRoot };
}

function scrollOf(element, style, isRoot) {
  // The body's overflow is the whole document's, unless the root has one of its own.
  const rootStyle = getComputedStyle(document.documentElement);
  const bodyStandsIn = rootStyle.overflow === "visible" && document.body;
  if (element === document.body && bodyStandsIn) return null;
  const source = isRoot && bodyStandsIn ? getComputedStyle(document.body) : style;
  const scroller = isRoot ? document.scrollingElement : element;
  const allows = (overflow) => ["auto", "scroll"].includes(overflow) || (isRoot && overflow === "visible");
  if (allows(source.overflowY) && scroller.scrollHeight > scroller.clientHeight + 4) return "upright";
  return allows(source.overflowX) && scroller.scrollWidth > scroller.clientWidth + 4 ? "sideways" : null;
}

// The nodes inside an element. Words that only emphasis or a line break divides stay one text.
function contentOf(element, scope) {
  const nodes = [];
  let run = [];
  const endRun = () => {
    const text = squeezed(run.map((part) => (part.localName === "br" ? " " : part.textContent)).join(""));
    const box = text ? clipped(run.map(extentOf).filter(area).reduce(joined, [Infinity, Infinity, -Infinity, -Infinity]), scope.flow.clip) : [0, 0, 0, 0];
    const holder = element.localName === "slot" ? (run[0]?.parentElement ?? element) : element;
    if (width(box) >= 2 && height(box) >= 2 && getComputedStyle(element).visibility === "visible" && isExposed(holder, box, scope.page.backdrop)) {
      const isLigature = /material.?(icons|symbols)/i.test(getComputedStyle(element).fontFamily);
      nodes.push(isLigature ? { element, role: "image", box, icon: text } : { element, role: "text", box, text: text.slice(0, MOST_TEXT) });
    }
    run = [];
  };
  const parts = childrenOf(element);
  const hasOwnWords = parts.some((part) => part.nodeType === Node.TEXT_NODE && part.data.trim());
  for (const part of parts) {
    if (part.nodeType === Node.TEXT_NODE || (hasOwnWords && isEmphasis(part))) {
      run.push(part);
    } else if (part.nodeType === Node.ELEMENT_NODE && !UNSEEN.has(part.localName)) {
      endRun();
      nodes.push(...visit(part, scope));
    }
  }
  endRun();
  return nodes;
}

function extentOf(part) {
  const range = document.createRange();
  range.selectNode(part);
  return boxOf(range);
}

function isEmphasis(part) {
  if (part.nodeType !== Node.ELEMENT_NODE || !part.matches("b, i, u, s, em, strong, span, mark, small, sub, sup, code, time, br")) return false;
  if (part.localName === "br") return true;
  const style = getComputedStyle(part);
  const isPlain = style.display === "inline" && style.visibility === "visible" && !part.children.length && part.textContent.trim();
  return isPlain && !statedRole(part) && !eventsOf(part).size && style.cursor === getComputedStyle(parentOf(part)).cursor;
}

function leafOf(node) {
  const { element, role } = node;
  const named = { ...node, name: statedName(element) };
  if (role === "frame") return { ...named, frame: frames.push(element) };
  if (role === "slider") {
    const thumb = thumbOf(element) ?? element;
    return { ...named, name: statedName(thumb) || named.name, text: String(thumb.getAttribute("aria-valuenow") ?? thumb.value ?? "") };
  }
  if (role === "progress") return { ...named, text: element.getAttribute("aria-valuenow") ?? element.getAttribute("value") ?? "" };
  if (role === "canvas") return named;
  if (isToggleInput(element)) return { ...named, checked: element.checked };
  if (element.localName === "select") return { ...named, name: "", text: [named.name, element.selectedOptions[0]?.label].filter(Boolean).join(", ") };
  const hint = element.getAttribute("placeholder") ?? element.getAttribute("data-placeholder") ?? "";
  const password = element.type === "password";
  const content = element.isContentEditable ? element.innerText.replace(/\n$/, "") : (element.value ?? "");
  // A password never leaves the page.
  const text = password ? "•".repeat(content.length) : content;
  if (role !== "field") return { ...named, text: text || hint || (element.type === "submit" ? "Submit" : "") };
  // A label names a field better than a placeholder such as "Required" does.
  return { ...named, text, hint: named.name || hint, name: named.name && hint, password, focused: element.getRootNode().activeElement === element };
}

// A frame's number in the latest tree and where its content begins, or null if it does not show.
function placeOfFrame(element) {
  const box = boxOf(element);
  return frames.includes(element) ? [frames.indexOf(element) + 1, box[0] + element.clientLeft, box[1] + element.clientTop] : null;
}
