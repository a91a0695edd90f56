// What the rows say in words: the kind of sound at a moment, and the consonant that followed a forecast.

export const PLACES = ["labial", "dental", "retroflex", "palatal", "velar"];
const MANNERS = ["stop", "fricative", "nasal", "lateral", "rhotic", "glide"];
const NEARBY_FRAMES = [0, -1, 1, -2, 2, 3, 4, 5, 6, 7, 8];
const PAUSE_FRAMES = 8;
const CONSONANT_FRAMES = 7; // Any longer, and the second consonant of a cluster would outweigh the first.

const likeliest = (names, strength) => names.reduce((best, name) => (strength(name) > strength(best) ? name : best));
const likely = (names, strength) => names.filter((name) => strength(name) >= 0.5);

function consonant(strength) {
  if (Number.isNaN(strength("stop"))) return { place: "", manner: "consonant" };
  return { place: likeliest([...PLACES, "glottal"], strength), manner: likeliest(MANNERS, strength) };
}

/** Such as "close front vowel" or "voiced retroflex stop"; null where nobody speaks. */
export function describe(strength) {
  if (!(strength("speech") >= 0.5)) return null;
  if (strength("vowel") >= strength("speech") / 2) {
    return [...likely(["close", "open", "front", "back", "round"], strength), "vowel"].join(" ");
  }
  const { place, manner } = consonant(strength);
  const voicing = ["stop", "fricative"].includes(manner) && (strength("voiced") >= 0.5 ? "voiced" : "voiceless");
  return [voicing, place, manner].filter(Boolean).join(" ");
}

/**
 * What came after the vowel in which a forecast was made, or null while that is still open.
 * `start` is the frame after the vowel, and `heard` is null if a pause came.
 */
export function outcome(take, forecast) {
  const isVowel = (frame) => take.value("vowel", frame) >= take.value("speech", frame) / 2;
  const isSpeech = (frame) => take.value("speech", frame) >= 0.5;
  let start = take.frameAt(forecast.time);
  // A forecast has no look-ahead, so the rows may put its vowel a few frames to either side.
  start += NEARBY_FRAMES.find((ahead) => isSpeech(start + ahead) && isVowel(start + ahead)) ?? 0;
  while (isSpeech(start) && isVowel(start)) start++;
  let first = start;
  while (first < start + PAUSE_FRAMES && !isSpeech(first)) first++;
  let end = first;
  while (end < first + CONSONANT_FRAMES && isSpeech(end) && !isVowel(end)) end++;
  if (end >= take.rows.length && !take.complete) return null;
  const heard = end > first ? consonant((name) => take.mean(name, first, end)) : null;
  return { start, heard, right: heard?.place === forecast.place };
}
