// Measurements of mono audio, as a `Float32Array`.

/** Decodes little-endian 32-bit floats. */
export const decodeSamples = (bytes) => new Float32Array(new Uint8Array(bytes).buffer);

/** The `seconds` of output from `startSeconds` on, given chunks that are scheduled `when`. */
export function mixChunks(chunks, startSeconds, seconds, sampleRate) {
  const output = new Float32Array(seconds * sampleRate);
  for (const { when, samples } of chunks) {
    const offset = Math.round((when - startSeconds) * sampleRate);
    if (offset >= 0 && offset + samples.length <= output.length) output.set(samples, offset);
  }
  return output;
}

export const getPeak = (samples) =>
  samples.reduce((max, sample) => Math.max(max, Math.abs(sample)), 0);

/**
 * The music's offset from concert pitch, from -50 to 40 cents. Audio rendered for 48 kHz and played
 * at 44.1 kHz, or the reverse, is 147 cents off, and so measures about 50.
 */
export function measureTuningCents(samples, sampleRate) {
  const length = Math.round(sampleRate / 5);
  const hann = Float32Array.from({ length }, (_, index) => Math.sin((Math.PI * index) / length) ** 2);
  // The Goertzel algorithm.
  const getPower = (start, hertz) => {
    const coefficient = 2 * Math.cos((2 * Math.PI * hertz) / sampleRate);
    let [current, previous] = [0, 0];
    for (let index = 0; index < length; index++) {
      const next = samples[start + index] * hann[index] + coefficient * current - previous;
      previous = current;
      current = next;
    }
    return current * current + previous * previous - coefficient * current * previous;
  };
  let best = { power: 0, cents: NaN };
  for (let cents = -50; cents < 50; cents += 10) {
    let power = 0;
    for (let start = 0; start + length <= samples.length; start += length) {
      for (let note = 55; note < 91; note++) {
        power += getPower(start, 440 * 2 ** ((note - 69 + cents / 100) / 12));
      }
    }
    if (power > best.power) best = { power, cents };
  }
  return best.cents;
}

/**
 * The delay of `actual`, from 0 to `maxLag` samples, that correlates best with the `length` samples
 * of `reference` from `start` on.
 */
export function findLag(reference, actual, start, length, maxLag) {
  let best = { correlation: 0, lag: NaN };
  const window = reference.subarray(start, start + length);
  const referenceEnergy = window.reduce((sum, sample) => sum + sample * sample, 0);
  for (let lag = 0; lag <= maxLag; lag += 2) {
    let [product, energy] = [0, 0];
    for (let index = start; index < start + length; index++) {
      product += reference[index] * actual[index + lag];
      energy += actual[index + lag] ** 2;
    }
    const correlation = product / Math.sqrt(referenceEnergy * energy);
    if (correlation > best.correlation) best = { correlation, lag };
  }
  return best;
}
