import { Box3, BufferAttribute, BufferGeometry, Sphere, Vector3 } from "three";
import { TILE_POINTS, TILE_SQUARES, type Tile } from "../../net/land.ts";
import type { Region } from "../../net/protocol.ts";

const STRIDES = [8, 4, 2];

/** A tile of land as triangles, of which even ground needs far fewer than the tile has. */
export class Patch {
  readonly bounds: Box3;
  /** Squares of the tile that lie in the region. */
  private readonly columns: number;
  private readonly rows: number;
  private readonly errors = new Map<number, number>();
  private readonly geometries = new Map<number, BufferGeometry>();

  constructor(
    private readonly tile: Tile,
    { width, depth }: Region,
  ) {
    const side = TILE_SQUARES << tile.level;
    const min = new Vector3(tile.x * side, tile.y * side, tile.min);
    const max = new Vector3(Math.min(min.x + side, width), Math.min(min.y + side, depth), tile.max);
    this.bounds = new Box3(min, max);
    this.columns = (max.x - min.x) >> tile.level;
    this.rows = (max.y - min.y) >> tile.level;
  }

  /** The coarsest geometry that strays from the tile by no more than `tolerance` metres. */
  geometry(tolerance: number): BufferGeometry {
    const fits = (stride: number) =>
      this.columns % stride === 0 && this.rows % stride === 0 && this.error(stride) <= tolerance;
    const stride = STRIDES.find(fits) ?? 1;
    const geometry = this.geometries.get(stride) ?? this.build(stride);
    this.geometries.set(stride, geometry);
    return geometry;
  }

  dispose(): void {
    for (const geometry of this.geometries.values()) geometry.dispose();
  }

  private height(i: number, j: number): number {
    return this.tile.heights[j * TILE_POINTS + i];
  }

  private error(stride: number): number {
    let worst = this.errors.get(stride);
    if (worst !== undefined) return worst;
    worst = 0;
    for (let j = 0; j <= this.rows; j++) {
      for (let i = 0; i <= this.columns; i++) {
        const west = Math.min(i - (i % stride), this.columns - stride);
        const south = Math.min(j - (j % stride), this.rows - stride);
        const [s, t] = [(i - west) / stride, (j - south) / stride];
        const first = this.height(west, south);
        const last = this.height(west + stride, south + stride);
        const between =
          s > t ? this.height(west + stride, south) : this.height(west, south + stride);
        const coarse =
          first + (between - first) * Math.max(s, t) + (last - between) * Math.min(s, t);
        worst = Math.max(worst, Math.abs(coarse - this.height(i, j)));
      }
    }
    this.errors.set(stride, worst);
    return worst;
  }

  /** The outermost ring of points hangs below the edge, to hide any gap beside a coarser patch. */
  private build(stride: number): BufferGeometry {
    const { columns, rows, bounds } = this;
    const spacing = 1 << this.tile.level;
    const [wide, deep] = [columns / stride + 3, rows / stride + 3];
    const skirt = 4 * spacing + (bounds.max.z - bounds.min.z) / 2;
    const positions = new Float32Array(wide * deep * 3);
    const normals = new Float32Array(wide * deep * 3);
    const normal = new Vector3();
    for (let row = 0; row < deep; row++) {
      for (let column = 0; column < wide; column++) {
        const i = Math.min(Math.max((column - 1) * stride, 0), columns);
        const j = Math.min(Math.max((row - 1) * stride, 0), rows);
        const hangs = row === 0 || column === 0 || row === deep - 1 || column === wide - 1;
        const at = (row * wide + column) * 3;
        positions[at] = bounds.min.x + i * spacing;
        positions[at + 1] = bounds.min.y + j * spacing;
        positions[at + 2] = this.height(i, j) - (hangs ? skirt : 0);
        const [west, east] = [Math.max(i - 1, 0), Math.min(i + 1, columns)];
        const [south, north] = [Math.max(j - 1, 0), Math.min(j + 1, rows)];
        normal.x = (this.height(west, j) - this.height(east, j)) / (east - west);
        normal.y = (this.height(i, south) - this.height(i, north)) / (north - south);
        normal.setZ(spacing).normalize().toArray(normals, at);
      }
    }
    const position = new BufferAttribute(positions, 3);
    const geometry = new BufferGeometry()
      .setAttribute("position", position)
      .setAttribute("normal", new BufferAttribute(normals, 3))
      // A draped image's texture matrix maps these metres to its own coordinates.
      .setAttribute("uv", position)
      .setIndex(gridIndices(wide, deep));
    geometry.boundingSphere = bounds.getBoundingSphere(new Sphere());
    return geometry;
  }
}

/** Two triangles for each square of a grid of points, split from south-west to north-east. */
export function gridIndices(wide: number, deep: number): number[] {
  const indices: number[] = [];
  for (let row = 0; row < deep - 1; row++) {
    for (let at = row * wide; at < (row + 1) * wide - 1; at++) {
      indices.push(at, at + 1, at + wide + 1, at, at + wide + 1, at + wide);
    }
  }
  return indices;
}
