// @ts-check
// The store's files in IndexedDB. Python cannot wait for that, so it works on a copy in memory, and
// `commit` then stores its changes, unless another tab has written in the meantime.

/** @typedef {{path: string, text: string, modified: number, serial: number}} File */

const DATABASE = "gyges";
const VERSION = 1;
const TABLE = "files";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {unknown} error */
export const isFull = (error) =>
  error instanceof DOMException && error.name === "QuotaExceededError";

export class Files {
  /** Whether the copy has been read or changed since `begin`. */
  isUsed = false;
  /** @type {Map<string, File>} */
  #stored = new Map();
  /** @type {Map<string, File | undefined>} Since `begin`. A deleted file is undefined. */
  #changes = new Map();
  /** @type {IDBDatabase | null} */
  #database = null;
  /** The highest serial that has been seen. The database gives each write a higher one. */
  #serial = 0;
  #isInMemory = false;

  // What `store/browser_folder.py` calls

  /** @param {string} prefix */
  names(prefix) {
    this.isUsed = true;
    return [...new Set([...this.#stored.keys(), ...this.#changes.keys()])]
      .filter((path) => path.startsWith(prefix) && this.get(path))
      .map((path) => path.slice(prefix.length))
      .filter((name) => !name.includes("/"));
  }

  /** @param {string} path */
  get(path) {
    this.isUsed = true;
    return (this.#changes.has(path) ? this.#changes : this.#stored).get(path);
  }

  /** @type {(path: string, text: string, modified: number) => void} */
  put(path, text, modified) {
    this.isUsed = true;
    this.#changes.set(path, { path, text, modified, serial: 0 });
  }

  /** @param {string} path */
  remove(path) {
    if (this.get(path)) this.#changes.set(path, undefined);
  }

  // What the worker calls

  /** Read all the files. If the browser refuses, this throws, and they are kept in memory alone. */
  async open() {
    try {
      await this.commit();
    } catch (error) {
      this.#isInMemory = true;
      throw error;
    }
  }

  begin() {
    this.isUsed = false;
  }

  get hasChanges() {
    return this.#changes.size > 0;
  }

  /**
   * Store all the changes or none. Either way they are then forgotten.
   * @returns {Promise<boolean>} False if the copy was behind. It has then caught up instead.
   */
  async commit() {
    const changes = this.#changes;
    this.#changes = new Map();
    const isCurrent =
      this.#isInMemory ||
      (await this.#write(changes).catch((error) => {
        if (!isFull(error)) this.#disconnect();
        throw error;
      }));
    for (const [path, file] of isCurrent ? changes : []) {
      if (!file) this.#stored.delete(path);
      else this.#take({ ...file, serial: file.serial || this.#serial + 1 });
    }
    return isCurrent;
  }

  /** @param {Map<string, File | undefined>} changes */
  async #write(changes) {
    this.#database ??= await this.#connect();
    const mode = changes.size ? "readwrite" : "readonly";
    const transaction = this.#database.transaction(TABLE, mode, { durability: "strict" });
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const table = transaction.objectStore(TABLE);
    const work = async () => {
      if (await this.#catchUp(table)) return false;
      for (const [path, file] of changes) {
        const old = this.#stored.get(path);
        if (old) table.delete(old.serial);
        if (!file) continue;
        const adding = table.add({ path, text: file.text, modified: file.modified });
        adding.onsuccess = () => Object.assign(file, { serial: adding.result });
      }
      return true;
    };
    const [isCurrent] = await Promise.all([work(), ended]);
    return isCurrent;
  }

  /**
   * Returns whether another tab has written or deleted anything.
   * @param {IDBObjectStore} table
   */
  async #catchUp(table) {
    const [written, count] = await Promise.all([
      done(table.getAll(IDBKeyRange.lowerBound(this.#serial, true))),
      done(table.count()),
    ]);
    for (const file of written) this.#take(file);
    if (count === this.#stored.size) return written.length > 0;
    const serials = new Set(await done(table.getAllKeys()));
    for (const { path, serial } of this.#stored.values())
      if (!serials.has(serial)) this.#stored.delete(path);
    return true;
  }

  /** @param {File} file */
  #take(file) {
    this.#stored.set(file.path, file);
    this.#serial = Math.max(this.#serial, file.serial);
  }

  async #connect() {
    const opening = indexedDB.open(DATABASE, VERSION);
    opening.onupgradeneeded = () =>
      opening.result.createObjectStore(TABLE, { keyPath: "serial", autoIncrement: true });
    const database = await done(opening);
    // The user has cleared the site's data, or the browser has dropped the connection.
    database.onclose = database.onversionchange = () => this.#disconnect();
    return database;
  }

  /** The next commit connects again, and reads all the files afresh. */
  #disconnect() {
    this.#database?.close();
    this.#database = null;
    this.#stored.clear();
    this.#serial = 0;
  }
}
