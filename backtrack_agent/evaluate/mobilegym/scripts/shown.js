// What the page shows, for the judge. It shares no code with the reader that the agent's pages come from.
(({ keyboard, bar }) => {
  const SMALL = 80;
  const [width, height] = [innerWidth, innerHeight];
  const isInFront = (element, box) => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, width)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, height)];
    if (right - left < 2 || bottom - top < 2) return false;
    const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return Boolean(hit) && (element.contains(hit) || hit.contains(element));
  };
  const [visible, drawn, scrolls] = [[], [], []];
  const add = (fact, isVisible) => (isVisible ? visible : drawn).push(fact);

  const visit = (element) => {
    if (element.matches(`${keyboard}, ${bar}, script, style`)) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || style.opacity === "0") return;
    const box = element.getBoundingClientRect();
    const isSmall = Math.max(box.width, box.height) <= SMALL;
    if (style.visibility === "visible") {
      const words = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
      const text = words.map((node) => node.data).join("").replace(/\s+/g, " ").trim();
      if (element.matches("input, textarea, select")) {
        const value = element.matches("[type=checkbox], [type=radio]") ? element.checked : element.value;
        add(`field "${element.placeholder ?? ""}" holds "${value}"`, isInFront(element, box));
      } else if (text) add(`text "${text}" in ${style.color}`, isInFront(element, box));
      // A switch, a tick or a chosen day often shows in nothing but a colour.
      const colour = element.tagName === "svg" ? `${style.color} ${style.fill}` : style.backgroundColor;
      if (isSmall && colour !== "rgba(0, 0, 0, 0)") {
        add(`mark ${element.clientWidth}x${element.clientHeight} in ${colour}`, isInFront(element, box));
      }
      const [x, y] = [Math.round(element.scrollLeft), Math.round(element.scrollTop)];
      if ((x || y) && isInFront(element, box)) scrolls.push([x, y]);
    }
    if (element.tagName !== "svg") for (const child of element.children) visit(child);
  };
  visit(document.body);
  const keys = document.querySelector(keyboard);
  const hasKeyboard = Boolean(keys) && isInFront(keys, keys.getBoundingClientRect());
  return JSON.stringify({ visible, drawn, scrolls, keyboard: hasKeyboard, now: Date.now() });
});
