// A clip's wide-band spectrogram as image tiles, each column computed once and only when it is looked at.

export const TOP_HZ = 5000;
export const COLUMN_S = 0.004;
export const TILE_COLUMNS = 128;
const WINDOW_S = 0.012;
const RANGE_DB = 56;
const KEPT_TILES = 160;
const PALETTE = palette([[13, 18, 28], [19, 31, 63], [27, 60, 120], [32, 104, 168], [54, 163, 204], [155, 230, 238]]);

export class Spectrum {
  #tiles = new Map();
  #clip;
  #window;
  #samples;
  #real;
  #imaginary;
  #fft;
  #bins;

  constructor(clip) {
    const length = Math.round(WINDOW_S * clip.sampleRate);
    const size = 2 ** Math.ceil(Math.log2(length * 1.5));
    this.#clip = clip;
    this.#window = Float32Array.from({ length }, (_, at) => Math.sin((Math.PI * (at + 0.5)) / length) ** 2);
    this.#samples = new Float32Array(length);
    this.#real = new Float32Array(size);
    this.#imaginary = new Float32Array(size);
    this.#fft = fftOfSize(size);
    this.#bins = Math.round((TOP_HZ * size) / clip.sampleRate);
  }

  /** The tile that starts at `index * TILE_COLUMNS * COLUMN_S`, filled as far as there is audio. */
  tile(index) {
    if (!this.#tiles.has(index)) {
      const canvas = Object.assign(document.createElement("canvas"), { width: TILE_COLUMNS, height: this.#bins });
      this.#tiles.set(index, { canvas, image: new ImageData(TILE_COLUMNS, this.#bins), filled: 0 });
      if (this.#tiles.size > KEPT_TILES) this.#tiles.delete(this.#tiles.keys().next().value);
    }
    const tile = this.#tiles.get(index);
    const first = index * TILE_COLUMNS;
    const ready = Math.min(TILE_COLUMNS, Math.floor((this.#clip.durationS - WINDOW_S / 2) / COLUMN_S) - first);
    if (tile.filled < ready) {
      for (; tile.filled < ready; tile.filled++) this.#paint(tile.image, tile.filled, first + tile.filled);
      tile.canvas.getContext("2d").putImageData(tile.image, 0, 0);
    }
    return tile.canvas;
  }

  #paint(image, x, column) {
    const { sampleRate, peak } = this.#clip;
    const [real, imaginary, samples] = [this.#real.fill(0), this.#imaginary.fill(0), this.#samples];
    this.#clip.read(Math.round(((column + 0.5) * COLUMN_S - WINDOW_S / 2) * sampleRate), samples);
    for (let at = 0; at < samples.length; at++) real[at] = samples[at] * this.#window[at];
    this.#fft(real, imaginary);
    const brightestDb = 20 * Math.log10((Math.max(peak, 0.03) * samples.length) / 10);
    for (let bin = 0; bin < this.#bins; bin++) {
      // Speech falls by about 6 dB an octave; lifting that back shows the upper formants.
      const lift = 0.25 + ((bin * sampleRate) / real.length / 1200) ** 2;
      const power = bin <= real.length / 2 ? real[bin] ** 2 + imaginary[bin] ** 2 : 0;
      const shade = 1 + (10 * Math.log10(power * lift + 1e-20) - brightestDb) / RANGE_DB;
      const pixel = (this.#bins - 1 - bin) * TILE_COLUMNS + x;
      image.data.set(PALETTE[Math.max(0, Math.min(255, Math.round(shade * 255)))], pixel * 4);
    }
  }
}

/** 256 RGBA shades through the given colours. */
function palette(stops) {
  return Array.from({ length: 256 }, (_, shade) => {
    const position = (shade / 256) * (stops.length - 1);
    const [from, to] = stops.slice(Math.floor(position));
    return [...from.map((part, index) => part + (to[index] - part) * (position % 1)), 255];
  });
}

/** An in-place radix-2 FFT. Web Audio's own can't be pointed at a chosen moment of a recording. */
function fftOfSize(size) {
  const cosines = Float32Array.from({ length: size / 2 }, (_, at) => Math.cos((2 * Math.PI * at) / size));
  const sines = Float32Array.from({ length: size / 2 }, (_, at) => -Math.sin((2 * Math.PI * at) / size));
  const reversed = new Uint32Array(size);
  for (let at = 1; at < size; at++) reversed[at] = (reversed[at >> 1] >> 1) | (at & 1 ? size >> 1 : 0);

  return (real, imaginary) => {
    for (let at = 0; at < size; at++) {
      const other = reversed[at];
      if (at >= other) continue;
      [real[at], real[other]] = [real[other], real[at]];
      [imaginary[at], imaginary[other]] = [imaginary[other], imaginary[at]];
    }
    for (let half = 1; half < size; half *= 2) {
      for (let start = 0; start < size; start += 2 * half) {
        for (let low = start, turn = 0; low < start + half; low++, turn += size / (2 * half)) {
          const high = low + half;
          const x = real[high] * cosines[turn] - imaginary[high] * sines[turn];
          const y = real[high] * sines[turn] + imaginary[high] * cosines[turn];
          real[high] = real[low] - x;
          imaginary[high] = imaginary[low] - y;
          real[low] += x;
          imaginary[low] += y;
        }
      }
    }
  };
}
