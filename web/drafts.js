// Unsaved work in IndexedDB. Each record is a draft: its path, its bytes and when it was written.
// These names are a stored format, and must stay.

const DATABASE = "ballpit";
const STORE = "drafts";

const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function openDatabase() {
  const request = indexedDB.open(DATABASE, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "path" });
  return resultOf(request);
}

/** `report` is told after each write why it failed, or nothing. A browser may allow no storage at all. */
export async function openDrafts(report) {
  const opening = openDatabase();
  const change = async (make) => {
    const transaction = (await opening).transaction(STORE, "readwrite");
    make(transaction.objectStore(STORE));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  };
  const readAll = (database) => resultOf(database.transaction(STORE).objectStore(STORE).getAll());
  let lastWrite = Promise.resolve(true);
  return {
    found: await opening.then(readAll).catch(() => []),
    store(draft) {
      lastWrite = change((store) => {
        store.put(draft);
        // The page may be closing.
        store.transaction.commit();
      }).then(
        () => (report(), true),
        (error) => (report(`the browser's storage refused them (${error?.name})`), false),
      );
    },
    erase(path, written) {
      // Another tab may have rewritten the draft since this one read it.
      const ifUnchanged = (store) => {
        store.get(path).onsuccess = ({ target }) => target.result?.written === written && store.delete(path);
      };
      // A draft is renamed by storing and erasing, and must not be lost between the two.
      lastWrite.then((isStored) => isStored && change(ifUnchanged)).catch(() => {});
    },
  };
}
