// Which of a group of like controls is the chosen one, where only its looks say so: a tab, a chip, a day, a ticked row.

const TICK = /^(check|checkmark|tick|done|success|circle-check|check-circle)(-\w+)?$/;

function* below(node) {
  yield node;
  for (const child of node.children ?? []) yield* below(child);
}

function markSelection(siblings, inDialog) {
  const controls = siblings.filter((node) => node.tappable && ["button", "row"].includes(node.role));
  if (controls.length < 2 || controls.some((node) => node.selected)) return;
  const worded = controls.filter((node) => [...below(node)].some((part) => part.text));
  const isStacked = new Set(worded.map((node) => Math.round(boxOf(node.element)[0]))).size === 1;
  const chosen = isStacked ? ticked(worded) : emphasised(worded, inDialog);
  if (chosen) chosen.selected = true;
}

function ticked(rows) {
  const found = rows.filter((row) => [...below(row)].some((part) => TICK.test(part.icon ?? "") && !part.tappable));
  return rows.length > 1 && found.length === 1 ? found[0] : null;
}

function emphasised(controls, inDialog) {
  const heights = controls.map((node) => height(boxOf(node.element)));
  if (controls.length < 2 || Math.max(...heights) > Math.min(...heights) * 1.4) return null;
  const looks = controls.map(looksOf);
  if (controls.length === 2) {
    // Two buttons that differ are as often Cancel and Save, so colour alone is not enough.
    const marked = looks.map((one, index) => one.underlined && !looks[1 - index].underlined);
    return inDialog ? null : controls[marked.indexOf(true)];
  }
  for (const feature of ["underlined", "lightText", "plate", "colour", "weight"]) {
    const values = looks.map((one) => one[feature]);
    const odd = values.filter((value) => values.indexOf(value) === values.lastIndexOf(value));
    const isMark = typeof odd[0] !== "boolean" || odd[0];
    if (new Set(values).size === 2 && odd.length === 1 && isMark) return controls[values.indexOf(odd[0])];
  }
  return null;
}

function looksOf(control) {
  const words = getComputedStyle([...below(control)].find((part) => part.text).element);
  const whole = boxOf(control.element);
  let [plate, underlined] = ["", false];
  for (const part of [control.element, ...control.element.querySelectorAll(":not(svg *)")]) {
    const [style, box] = [getComputedStyle(part), boxOf(part)];
    const isFilled = opacityOf(style.backgroundColor) > 0.05 && style.opacity > 0.5;
    if (isFilled && area(box) > area(whole) * 0.4 && part.textContent.trim()) plate = style.backgroundColor;
    const hasRule = parseFloat(style.borderBottomWidth) >= 1.5 && opacityOf(style.borderBottomColor) > 0.5;
    underlined ||= (isFilled && height(box) <= 5 && width(box) >= 10) || (hasRule && style.borderTopWidth === "0px");
  }
  return { underlined, plate, lightText: lightnessOf(words.color) > 0.9, colour: words.color, weight: words.fontWeight };
}
