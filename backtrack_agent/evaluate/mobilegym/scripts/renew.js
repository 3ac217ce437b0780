// Makes the phone new without loading the page again, which would cost several times as much.
(async (language) => {
  const [rewind, NEW] = [window[Symbol.for("backtrack.rewind")], Symbol.for("backtrack.new")];
  const whole = () => {
    const { os, apps } = __SIM__.getState();
    return JSON.stringify([{ ...os, time: null, launcher: null, services: null }, apps]);
  };
  __OS__.keyboard.hide();
  __OS__.goHome();
  for (const task of __OS__.getState().tasks) __OS__.closeTask(task.taskId);
  // An app can still write as it closes.
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  if (whole() !== window[NEW]) {
    rewind();
    await __SIM__.resetState();
    await __SIM_FS__.reset();
    __OS__.locale.setLocale(language);
    window[NEW] = whole();
  }
  localStorage.clear();
  sessionStorage.clear();
  rewind();
});
