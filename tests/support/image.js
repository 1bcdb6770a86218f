// Operations on RGBA images, as `{ width, height, data }`.

import { PNG } from "pngjs";

/** The side of the game's picture, in pixels. */
export const SIZE = 160;

export const decodePng = (png) => PNG.sync.read(Buffer.from(png));

export function cropSquare({ width, data }, left, top, side) {
  const offsets = Array.from({ length: side }, (_, y) => ((top + y) * width + left) * 4);
  const rows = offsets.map((offset) => data.subarray(offset, offset + side * 4));
  return { width: side, height: side, data: Buffer.concat(rows) };
}

/** The bounding box of all pixels that are not black. The palette has no black. */
export function findPictureBounds({ width, height, data }) {
  let [left, top, right, bottom] = [width, height, -1, -1];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (data.readUIntLE((y * width + x) * 4, 3)) {
        left = Math.min(left, x);
        right = Math.max(right, x);
        top = Math.min(top, y);
        bottom = y;
      }
    }
  }
  return { left, top, width: right - left + 1, height: bottom - top + 1 };
}

/** Scales a square image by the integer `scale`, with nearest-neighbor sampling. */
export function upscaleImage({ width, data }, scale) {
  const side = width * scale;
  const scaled = Buffer.alloc(side * side * 4);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const sourceIndex = Math.floor(y / scale) * width + Math.floor(x / scale);
      scaled.writeUInt32LE(data.readUInt32LE(sourceIndex * 4), (y * side + x) * 4);
    }
  }
  return { width: side, height: side, data: scaled };
}

/** Averages each cell of `scale` by `scale` pixels of a square image. */
export function downscaleImage({ width, data }, scale) {
  const side = width / scale;
  const sums = new Uint32Array(side * side * 4);
  data.forEach((value, index) => {
    const [x, y] = [(index >> 2) % width, Math.floor(index / 4 / width)];
    sums[(Math.floor(y / scale) * side + Math.floor(x / scale)) * 4 + (index & 3)] += value;
  });
  return { width: side, height: side, data: sums.map((sum) => Math.round(sum / scale ** 2)) };
}

/**
 * Returns the first cell on the diagonal of a picture at `scale`, and its largest difference from
 * another. The outermost device pixel may lack the mask, so the cells on the border are left out.
 */
export function compareCells(picture, scale) {
  const cells = Array.from({ length: SIZE - 2 }, (_, index) =>
    cropSquare(picture, (index + 1) * scale, (index + 1) * scale, scale),
  );
  return [cells[0], Math.max(...cells.map((cell) => getMaxDifference(cells[0], cell)))];
}

/** The largest difference in any channel of any pixel, or infinity if the sizes differ. */
export function getMaxDifference(a, b) {
  if (a.width != b.width || a.height != b.height) return Infinity;
  return a.data.reduce((max, value, index) => Math.max(max, Math.abs(value - b.data[index])), 0);
}

const LINEAR = Array.from({ length: 256 }, (_, value) => (value / 255) ** 2.2);

/** The mean luma, and the mean luminance on a display with a gamma of 2.2. */
export function measureBrightness({ data }) {
  let [luma, luminance] = [0, 0];
  for (let offset = 0; offset < data.length; offset += 4) {
    const [red, green, blue] = [data[offset], data[offset + 1], data[offset + 2]];
    luma += 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    luminance += 0.2126 * LINEAR[red] + 0.7152 * LINEAR[green] + 0.0722 * LINEAR[blue];
  }
  return { luma: luma / data.length, luminance: luminance / data.length };
}
