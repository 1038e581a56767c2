import {
  type AnimationClip,
  Box3,
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  InstancedMesh,
  Matrix3,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type MeshLambertMaterial,
  type MeshStandardMaterial,
  type Object3D,
  SkinnedMesh,
  Sphere,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { MeshBVH } from "three-mesh-bvh";
import { surfaceMaterial } from "./material.ts";

/** All that one material draws of a model. */
export interface Surface {
  geometry: BufferGeometry;
  material: MeshLambertMaterial;
}

/** A named node, or at index 0 all the rest. Parents come before their children. */
export interface Part {
  name?: string;
  parent: number;
  pivot: Vector3;
  /** Width over height, if it is a panel. */
  aspect?: number;
  /** Whether it is named as a door, or is a piece of one. */
  door?: boolean;
  solids: Solid[];
}

/** One mesh of a part, at rest in the model's axes, for touching and colliding. */
export class Solid {
  readonly bounds: Box3;
  private tree?: MeshBVH;

  constructor(
    readonly geometry: BufferGeometry,
    readonly twoSided: boolean,
  ) {
    this.bounds = new Box3().setFromBufferAttribute(
      geometry.attributes.position as BufferAttribute,
    );
  }

  get bvh(): MeshBVH {
    this.tree ??= new MeshBVH(this.geometry, { indirect: true });
    return this.tree;
  }
}

const DOOR = /(^|[^a-z])door[^a-z]*$/i;

type SourceMaterial = MeshStandardMaterial | MeshBasicMaterial;

/** A tree of meshes in world axes, baked into as few surfaces as its materials allow. */
export class Model {
  readonly parts: Part[] = [{ parent: -1, pivot: new Vector3(), solids: [] }];
  readonly surfaces: Surface[];
  readonly bounds = new Box3();
  readonly sphere = new Sphere();

  constructor(
    readonly source: Object3D,
    readonly clips: AnimationClip[] = [],
  ) {
    const groups = new Map<string, { material: SourceMaterial; pieces: BufferGeometry[] }>();
    const visit = (node: Object3D, parent: number) => {
      const part = node.userData.name ? this.addPart(node, parent) : parent;
      if (node instanceof Mesh && node.geometry.attributes.position?.count >= 3) {
        const material = node.material as SourceMaterial;
        for (const matrix of placementsOf(node)) {
          const piece = bake(node, matrix, part);
          const solid = new Solid(piece, material.side === DoubleSide);
          this.parts[part].solids.push(solid);
          this.bounds.union(solid.bounds);
          const { map, transparent, alphaTest, side } = material;
          const key = [map?.id, transparent, alphaTest, side, "normal" in piece.attributes].join();
          const group = groups.get(key) ?? { material, pieces: [] };
          groups.set(key, group);
          group.pieces.push(piece);
        }
      }
      for (const child of node.children) visit(child, part);
    };
    source.updateMatrixWorld(true);
    visit(source, 0);
    if (this.bounds.isEmpty()) throw new Error("it has no surfaces");
    this.bounds.getBoundingSphere(this.sphere);
    if (!Number.isFinite(this.sphere.radius)) throw new Error("its points are not all numbers");
    this.surfaces = [...groups.values()].map(({ material, pieces }) => merge(material, pieces));
  }

  dispose(): void {
    this.source.traverse((node) => node instanceof Mesh && node.geometry.dispose());
    for (const { solids } of this.parts) for (const { geometry } of solids) geometry.dispose();
    for (const { geometry, material } of this.surfaces) {
      geometry.dispose();
      material.map?.dispose();
      material.dispose();
    }
  }

  private addPart(node: Object3D, parent: number): number {
    const { name, panel } = node.userData;
    const aspect = Array.isArray(panel) ? panel[0] / panel[1] : Number.NaN;
    const pivot = node.getWorldPosition(new Vector3());
    const part: Part = { name: String(name), parent, pivot, solids: [] };
    part.door = this.parts[parent].door || DOOR.test(String(name));
    if (aspect > 0 && Number.isFinite(aspect)) part.aspect = aspect;
    return this.parts.push(part) - 1;
  }
}

function placementsOf(mesh: Mesh): Matrix4[] {
  if (!(mesh instanceof InstancedMesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, index) =>
    new Matrix4().fromArray(mesh.instanceMatrix.array, index * 16).premultiply(mesh.matrixWorld),
  );
}

/** Copies a mesh into plain floats, with its transform and its material's colour applied. */
function bake(mesh: Mesh, matrix: Matrix4, part: number): BufferGeometry {
  const material = mesh.material as SourceMaterial;
  const { position, normal, color } = mesh.geometry.attributes;
  const uv = mesh.geometry.attributes[uvName(material)];
  const baked = new BufferGeometry();
  const add = (name: string, size: number, valueAt: (index: number) => ArrayLike<number>) => {
    const values = new Float32Array(position.count * size);
    for (let index = 0; index < position.count; index++) values.set(valueAt(index), index * size);
    baked.setAttribute(name, new BufferAttribute(values, size));
  };

  const point = new Vector3();
  add("position", 3, (at) => mesh.getVertexPosition(at, point).applyMatrix4(matrix).toArray());
  // Bones bend the normals too, so a skinned mesh at rest is shaded flat.
  if (normal && !(mesh instanceof SkinnedMesh)) {
    const turn = new Matrix3().getNormalMatrix(matrix);
    add("normal", 3, (at) =>
      point.fromBufferAttribute(normal, at).applyNormalMatrix(turn).toArray(),
    );
  }
  add(uvName(material), 2, (at) => (uv ? [uv.getX(at), uv.getY(at)] : [0, 0]));

  const { paint, shine } = finishOf(material);
  const shade = new Color(1, 1, 1);
  add("color", 4, (at) => {
    if (color) shade.fromBufferAttribute(color, at);
    const alpha = material.opacity * (color?.itemSize === 4 ? color.getW(at) : 1);
    return [paint.r * shade.r, paint.g * shade.g, paint.b * shade.b, alpha];
  });
  add("part", 2, () => [part, shine]);

  const order = mesh.geometry.index?.array ?? Array.from({ length: position.count }, (_, at) => at);
  const indices = Array.from(order).slice(0, order.length - (order.length % 3));
  // Mirroring turns each triangle inside out.
  return baked.setIndex(matrix.determinant() < 0 ? indices.reverse() : indices);
}

function uvName({ map }: SourceMaterial): string {
  return map?.channel ? `uv${map.channel}` : "uv";
}

function finishOf(material: SourceMaterial): { paint: Color; shine: number } {
  if (material instanceof MeshBasicMaterial) return { paint: material.color, shine: 1 };
  const shine = material.emissiveMap ? 0 : Math.min(Math.max(...material.emissive.toArray()), 1);
  return { paint: material.color.clone().lerp(material.emissive, shine), shine };
}

function merge(source: SourceMaterial, pieces: BufferGeometry[]): Surface {
  const { map, transparent, alphaTest, side } = source;
  const geometry = mergeGeometries(pieces);
  const flatShading = !geometry.hasAttribute("normal");
  if (map) map.anisotropy = 4;
  const depthWrite = !transparent;
  return {
    geometry,
    material: surfaceMaterial({ map, transparent, alphaTest, side, flatShading, depthWrite }),
  };
}
