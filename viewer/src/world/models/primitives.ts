import {
  BoxGeometry,
  type BufferGeometry,
  ConeGeometry,
  CylinderGeometry,
  LatheGeometry,
  Mesh,
  MeshStandardMaterial,
  SphereGeometry,
  Vector2,
} from "three";
import { mergeVertices, toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import type { Shape } from "../../net/protocol.ts";
import { Model } from "./model.ts";

const SIDES = 16;
const QUARTER = Math.PI / 2;

/** Sweeps a polygon round the x axis. It fills the outer half of the radius, and all the length. */
function hoop(corners: number, radius: number, phase: number): BufferGeometry {
  const outline = Array.from({ length: corners + 1 }, (_, index) => {
    const angle = phase + (index / corners) * 2 * Math.PI;
    return new Vector2(0.375 + 0.25 * radius * Math.cos(angle), radius * Math.sin(angle));
  });
  return new LatheGeometry(outline, SIDES).rotateZ(QUARTER);
}

const GEOMETRIES: Record<Shape["shape"], () => BufferGeometry> = {
  box: () => new BoxGeometry(),
  cylinder: () => new CylinderGeometry(0.5, 0.5, 1, SIDES).rotateX(QUARTER),
  cone: () => new ConeGeometry(0.5, 1, SIDES).rotateX(QUARTER),
  prism: () => new CylinderGeometry(0.5, 0.5, 1, 3).rotateX(QUARTER).rotateZ(QUARTER),
  sphere: () => new SphereGeometry(0.5, SIDES, SIDES / 2).rotateX(QUARTER),
  torus: () => hoop(12, 0.5, 0),
  tube: () => hoop(4, Math.SQRT1_2, QUARTER / 2),
  ring: () => hoop(3, 0.5, QUARTER),
};

const models = new Map<string, Model>();

/** A white shape that fits the unit cube round the origin. An unknown one is a box. */
export function primitive(shape: Shape["shape"], transparent = false): Model {
  const key = `${shape} ${transparent}`;
  let model = models.get(key);
  if (!model) {
    const make = Object.hasOwn(GEOMETRIES, shape) ? GEOMETRIES[shape] : GEOMETRIES.box;
    const geometry = mergeVertices(toCreasedNormals(make().deleteAttribute("uv"), 0.9));
    model = new Model(new Mesh(geometry, new MeshStandardMaterial({ transparent })));
    models.set(key, model);
  }
  return model;
}
