// Runs before the simulator's scripts. After each rewind, the clock starts at one moment and the random numbers repeat.
(() => {
  const RealDate = Date;
  let offset, state;
  const rewind = (window[Symbol.for("backtrack.rewind")] = () => {
    offset = new RealDate(2026, 2, 4, 10, 17, 0).getTime() - RealDate.now();
    state = 20260304;
  });
  rewind();
  const now = () => RealDate.now() + offset;
  window.Date = new Proxy(RealDate, {
    construct: (real, given, made) => Reflect.construct(real, given.length ? given : [now()], made),
    apply: () => new RealDate(now()).toString(),
    get: (real, name) => (name === "now" ? now : real[name]),
  });
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  // As on an emulator with its animations off. Drawing them in software takes much of the CPU.
  const brisk = new CSSStyleSheet();
  brisk.replaceSync(`*, ::before, ::after {
    transition-duration: 1ms !important; animation-duration: 1ms !important; animation-iteration-count: 1 !important }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, brisk];
})();
