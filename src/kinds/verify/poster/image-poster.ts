import type { Image } from "@napi-rs/canvas";
import { InputError } from "../../../index.js";
import type { ImageFormat } from "./file-format.js";
import { sizeOfWholeImage } from "./image-size.js";
import { recogniseLines } from "./ocr.js";
import { loadCanvas, pixelsOf, previewOf, redraw, scaleTo } from "./picture.js";
import type { Poster } from "./poster.js";
import { findQrLinks } from "./qr-links.js";
import { damaged } from "./read-apart.js";

const MAX_PIXELS = 64_000_000;
const MAX_SIDE = 20_000;
/** More than this adds time and memory, and no legibility. */
const WORKING_PIXELS = 6_000_000;

export async function readImagePoster(
  bytes: Buffer,
  format: ImageFormat,
  name: string,
): Promise<Poster> {
  const image = await decodeImage(bytes, format, name);
  const scale = Math.min(1, scaleTo(WORKING_PIXELS, image));
  const canvas = await redraw(image, { scale, background: await backgroundFor(image) });
  const qrLinks = await findQrLinks(canvas);
  return {
    lines: await recogniseLines(canvas),
    qrLinks,
    ocr: true,
    preview: await previewOf(canvas),
  };
}

/** The decoder turns a photo upright by its EXIF orientation. */
async function decodeImage(bytes: Buffer, format: ImageFormat, name: string): Promise<Image> {
  const size = sizeOfWholeImage(bytes, format);
  if (!size?.width || !size.height) throw damaged(name, format);
  if (size.width * size.height > MAX_PIXELS || Math.max(size.width, size.height) > MAX_SIDE) {
    throw new InputError(
      `${name} is too large: ${size.width} × ${size.height} pixels. ` +
        `The limit is ${MAX_PIXELS / 1e6} megapixels, and ${MAX_SIDE} pixels a side.`,
    );
  }
  const { loadImage } = await loadCanvas();
  return loadImage(bytes).catch(() => Promise.reject(damaged(name, format)));
}

/** White lettering on a transparent ground would vanish on white. */
async function backgroundFor(image: Image): Promise<string> {
  const scale = scaleTo(40_000, image);
  const { data } = pixelsOf(await redraw(image, { scale, background: "transparent" }));
  let brightness = 0;
  for (let at = 0; at < data.length; at += 4) {
    const [red = 0, green = 0, blue = 0, alpha = 0] = data.subarray(at, at + 4);
    brightness += ((red + green + blue) / 3 - 200) * alpha;
  }
  return brightness > 0 ? "black" : "white";
}
