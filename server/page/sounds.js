// What the rows say in words: the kind of sound at a moment, and the consonant that followed a forecast.
// Nothing is named that is less likely than not.

export const PLACES = ["labial", "dental", "retroflex", "palatal", "velar"];
const MANNERS = ["stop", "fricative", "nasal", "lateral", "rhotic", "glide"];
const LIQUIDS = ["lateral", "rhotic"];
// The features are judged one by one, so together they can name what no mouth can make.
const IMPOSSIBLE = { glottal: ["nasal", "glide", ...LIQUIDS], labial: LIQUIDS };
const NEARBY_FRAMES = [0, -1, 1, -2, 2, 3, 4, 5, 6, 7, 8];
const PAUSE_FRAMES = 8;
const CONSONANT_FRAMES = 7; // Any longer, and the second consonant of a cluster would outweigh the first.

function likeliest(names, strength) {
  return names.filter((name) => strength(name) >= 0.5).sort((one, other) => strength(other) - strength(one))[0] ?? null;
}

function consonant(strength) {
  const [place, manner] = [[...PLACES, "glottal"], MANNERS].map((names) => likeliest(names, strength));
  if (!IMPOSSIBLE[place]?.includes(manner)) return { place, manner };
  return strength(place) > strength(manner) ? { place, manner: null } : { place: null, manner };
}

const spaced = (...words) => words.filter(Boolean).join(" ");
const hasSpeech = (strength) => strength("speech") >= 0.5;
const hasVowel = (strength) => hasSpeech(strength) && strength("vowel") >= strength("speech") / 2;

export const isVowel = (take, frame) => hasVowel((name) => take.value(name, frame));
export const nameOf = ({ place, manner }) => spaced(place, manner ?? "consonant");

/** Such as "close front vowel" or "voiced retroflex stop"; null where nobody speaks. */
export function describe(strength) {
  if (!hasSpeech(strength)) return null;
  if (hasVowel(strength)) {
    const scales = [["close", "open"], ["front", "back"], ["round"]];
    return spaced(...scales.map((names) => likeliest(names, strength)), "vowel");
  }
  const { place, manner } = consonant(strength);
  const contrasts = manner === "fricative" || (manner === "stop" && place !== "glottal");
  return spaced(contrasts && (strength("voiced") >= 0.5 ? "voiced" : "voiceless"), nameOf({ place, manner }));
}

/**
 * A forecast's vowel, as the frames from `first` to before `end`, its own `frame` within that, and what came next.
 * `verdict` is "open" until that is known, then "right", "wrong", or "unclear" if too little of it was made out.
 * `heard` is null if a pause came.
 */
export function outcome(take, forecast) {
  const isSpeech = (frame) => hasSpeech((name) => take.value(name, frame));
  let frame = take.frameAt(forecast.time);
  // A forecast has no look-ahead, so the rows may put its vowel a few frames to either side.
  frame += NEARBY_FRAMES.find((ahead) => isVowel(take, frame + ahead)) ?? 0;
  let [first, end] = [frame, frame];
  while (isVowel(take, end)) end++;
  while (end > frame && isVowel(take, first - 1)) first--;
  let from = end;
  while (from < end + PAUSE_FRAMES && !isSpeech(from)) from++;
  let to = from;
  while (to < from + CONSONANT_FRAMES && isSpeech(to) && !isVowel(take, to)) to++;

  const vowel = { first, frame, end };
  const needed = Math.max(to, frame + NEARBY_FRAMES.at(-1));
  if (needed >= take.rows.length && !take.complete) return { ...vowel, heard: null, verdict: "open" };
  if (to === from) return { ...vowel, heard: null, verdict: "wrong" };
  // Given that it is a consonant: a short one shares its frames with the vowels beside it.
  const share = take.mean("speech", from, to) - take.mean("vowel", from, to);
  const heard = consonant((name) => take.mean(name, from, to) / share);
  return { ...vowel, heard, verdict: compare(forecast, heard) };
}

function compare(forecast, heard) {
  const pairs = [[forecast.place, heard.place]];
  if (forecast.manner) pairs.push([forecast.manner, LIQUIDS.includes(heard.manner) ? "liquid" : heard.manner]);
  if (pairs.some(([said, found]) => found && found !== said)) return "wrong";
  return pairs.every(([, found]) => found) ? "right" : "unclear";
}
