// Recordings in the browser's own storage, written piece by piece, so that a reload or a crash loses none.
// A piece is an Int16Array under the key [recordedMs, sampleRate, its first sample].

import { Clip } from "./clip.js";

const VERSION = 1;
let database;

async function withPieces(mode, ask) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("phonoscope", VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore("pieces");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction("pieces", mode);
  const requests = ask(transaction.objectStore("pieces"));
  transaction.commit(); // At once, as the page may be closing.
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(requests.map(({ result }) => result));
    transaction.onabort = () => reject(transaction.error);
  });
}

const piecesOf = ({ recordedMs }) => IDBKeyRange.bound([recordedMs], [recordedMs, Infinity]);

/** When each stored recording was made, oldest first. */
export async function storedTimesMs() {
  const [keys] = await withPieces("readonly", (pieces) => [pieces.getAllKeys()]);
  return [...new Set(keys.map(([recordedMs]) => recordedMs))];
}

export function storeFrom(first, { recordedMs, clip }) {
  const piece = clip.samples.slice(first);
  return withPieces("readwrite", (pieces) => [pieces.put(piece, [recordedMs, clip.sampleRate, first])]);
}

export async function storedClip(take) {
  const range = piecesOf(take);
  const [key, all] = await withPieces("readonly", (pieces) => [pieces.getKey(range), pieces.getAll(range)]);
  if (!key) throw new Error(`${take.name} has been deleted in another tab.`);
  const clip = new Clip(key[1]);
  for (const piece of all) clip.append(piece);
  return clip;
}

export function erase(take) {
  return withPieces("readwrite", (pieces) => [pieces.delete(piecesOf(take))]);
}
