import { DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from "three";
import { lerp, smoothstep } from "../math.ts";

const SIDE = 128;

/** The same number from 0 to 1 for the same integers. */
export function hash(x: number, y: number): number {
  let bits = Math.imul(x + 17, 0x2c1b3c6d) ^ Math.imul(y + 59, 0x297a2d39);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}

/** Smooth noise from 0 to 1, with features one unit apart, repeating after `period`. */
export function noise(x: number, y: number, period = 2 ** 20): number {
  const [i, j] = [Math.floor(x), Math.floor(y)];
  const [s, t] = [smoothstep(x - i, 0, 1), smoothstep(y - j, 0, 1)];
  const at = (east: number, north: number) => hash((i + east) % period, (j + north) % period);
  return lerp(lerp(at(0, 0), at(1, 0), s), lerp(at(0, 1), at(1, 1), s), t);
}

/** A repeating texture with billows in red and finer, even noise in green. */
export function noiseTexture(): DataTexture {
  const data = new Uint8Array(SIDE * SIDE * 4);
  for (let index = 0; index < SIDE * SIDE; index++) {
    const [u, v] = [(index % SIDE) / SIDE, Math.floor(index / SIDE) / SIDE];
    const octave = (period: number) => noise(u * period, v * period, period);
    data[index * 4] = 255 * (0.55 * octave(6) + 0.3 * octave(13) + 0.15 * octave(29));
    data[index * 4 + 1] = 255 * octave(24);
  }
  const texture = new DataTexture(data, SIDE, SIDE);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}
