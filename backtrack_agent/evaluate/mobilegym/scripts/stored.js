// The parts of the simulator's state that changed since the last call, as JSON, and the defaults that it declares.
// The whole is half a megabyte, and is read after every action.
((whole) => {
  const KEPT = Symbol.for("backtrack.stored");
  if (whole || !window[KEPT]) window[KEPT] = { sent: new Map(), searched: new WeakSet() };
  const memory = window[KEPT];
  const defaults = {};
  const findDefaults = (value) => {
    if (!value || typeof value !== "object" || memory.searched.has(value)) return;
    memory.searched.add(value);
    const declared = value.defaultValue ?? value.options?.[0]?.value;
    if (typeof value.key === "string" && declared !== undefined) defaults[value.key] = String(declared);
    Object.values(value).forEach(findDefaults);
  };
  const parts = [];
  for (const [group, members] of Object.entries(__SIM__.getState())) {
    for (const [name, value] of Object.entries(members)) {
      findDefaults(value?._temp);
      const text = JSON.stringify(value?._temp ? { ...value, _temp: null } : (value ?? null));
      const key = `${group}.${name}`;
      parts.push([key, memory.sent.get(key) === text ? null : text]);
      memory.sent.set(key, text);
    }
  }
  return JSON.stringify({ parts, defaults });
});
