// Saving and restoring what MobileGym stores: its local storage, its file system's database and its clock.
// The copies stay in the browser, in a database of their own, since files are large.
(async ([verb, name]) => {
  const SHELF = "backtrack-snapshots";
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const opening = indexedDB.open(SHELF);
  opening.onupgradeneeded = () => opening.result.createObjectStore(SHELF);
  const shelves = await done(opening);
  const shelf = () => shelves.transaction(SHELF, "readwrite").objectStore(SHELF);
  const eachStore = async (use) => {
    for (const { name: file } of (await indexedDB.databases()).filter((one) => one.name !== SHELF)) {
      const database = await done(indexedDB.open(file));
      for (const store of database.objectStoreNames) {
        await use(`${file}/${store}`, database.transaction(store, "readwrite").objectStore(store));
      }
      database.close();
    }
  };

  const verbs = {
    async save() {
      // An app writes its data only after a change, and late. This makes each write now.
      const apps = Object.fromEntries(Object.keys(__SIM__.getState().apps).map((app) => [app, {}]));
      __SIM__.setState({ apps }, { deep: false });
      window.dispatchEvent(new Event("beforeunload"));
      const clock = { ...__SIM_TIME__.getConfig(), now: __SIM_TIME__.now() };
      const saved = { local: { ...localStorage }, stores: {}, clock };
      await eachStore(async (key, store) => (saved.stores[key] = await done(store.getAll())));
      await done(shelf().put(saved, name));
    },
    // The page has to be loaded again after this.
    async put() {
      const saved = await done(shelf().get(name));
      await __SIM__.resetState();
      Object.assign(localStorage, saved.local);
      await eachStore((key, store) => Promise.all((saved.stores[key] ?? []).map((row) => done(store.put(row)))));
    },
    async setClock() {
      const { clock } = await done(shelf().get(name));
      if (clock.mode === "simulated") __SIM_TIME__.setSimulatedTime(clock.now, clock.flowing);
    },
    delete: () => done(shelf().delete(name)),
  };
  await verbs[verb]();
  shelves.close();
});
