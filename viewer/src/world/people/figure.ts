import {
  BoxGeometry,
  type BufferGeometry,
  CircleGeometry,
  CylinderGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  type Object3D,
  SphereGeometry,
} from "three";
import type { Avatar, PartProperties, Vec } from "../../net/protocol.ts";
import { Model } from "../models/model.ts";
import { hash } from "../nature/noise.ts";

const SHIRTS = ["#e2674a", "#f0b33c", "#3f9e8f", "#4a86d0", "#9a6cc4", "#e583a6", "#f2efe6"];
const TROUSERS = ["#3b4a63", "#4c4741", "#35566b", "#6b5a48"];
const SKINS = ["#f4cfae", "#e3b088", "#c68d62", "#9a6643", "#6f4930"];
const HAIRS = ["#2e2521", "#573a26", "#8d5a2f", "#d2a659", "#1f1d22"];

/** How a figure holds itself. Each is from 0 to 1 but the phase of the stride, in radians. */
export interface Stance {
  phase: number;
  pace: number;
  flying: number;
  swimming: number;
}

/** A person 1.75 m tall, facing east, whose parts `posture` moves and colours. */
export function figure(): Model {
  const root = new Group();
  const joint = (parent: Object3D, name: string, ...pivot: Vec) => {
    const node = new Group();
    node.userData.name = name;
    node.position.fromArray(pivot);
    parent.attach(node);
    return node;
  };
  const add = (parent: Object3D, shape: BufferGeometry, pos: Vec, color = "#ffffff") => {
    const geometry = shape.deleteAttribute("normal").translate(...pos);
    parent.attach(new Mesh(geometry, new MeshStandardMaterial({ color })));
  };
  const limb = (top: number, bottom: number, length: number, sides = 6) =>
    new CylinderGeometry(top, bottom, length, sides).rotateX(Math.PI / 2);
  const ball = (radius: number, sides = 8, sweep = Math.PI) =>
    new SphereGeometry(radius, sides, sides - 2, 0, 2 * Math.PI, 0, sweep).rotateX(Math.PI / 2);

  const body = joint(root, "body", 0, 0, 1.2);
  add(body, limb(0.215, 0.18, 0.48, 8).scale(0.66, 1, 1), [0, 0, 1.08]);
  add(body, limb(0.1, 0.215, 0.07, 8).scale(0.66, 1, 1), [0, 0, 1.355]);
  add(joint(body, "hips", 0, 0, 0.8), limb(0.18, 0.185, 0.13, 8).scale(0.66, 1, 1), [0, 0, 0.78]);
  const head = joint(body, "head", 0, 0, 1.4);
  add(head, ball(0.175, 10), [0.01, 0, 1.555]);
  add(joint(head, "hair", 0, 0, 1.6), ball(0.192, 10, 1.72).rotateY(-0.68), [0, 0, 1.565]);
  const face = joint(head, "face", 0, 0, 1.6);
  add(face, new BoxGeometry(0.012, 0.06, 0.012), [0.166, 0, 1.485], "#8c4136");
  for (const [name, side] of [
    ["left", 1],
    ["right", -1],
  ] as const) {
    add(face, ball(0.021, 6), [0.166, 0.062 * side, 1.56], "#26211f");
    const arm = joint(body, `${name} arm`, 0, 0.25 * side, 1.3);
    add(arm, limb(0.068, 0.052, 0.46), [0, 0.255 * side, 1.1]);
    add(joint(arm, `${name} hand`, 0, 0, 0.85), ball(0.06, 6), [0, 0.255 * side, 0.83]);
    const leg = joint(body, `${name} leg`, 0, 0.09 * side, 0.78);
    add(leg, limb(0.095, 0.068, 0.7), [0, 0.092 * side, 0.42]);
    const shoe = joint(leg, `${name} shoe`, 0, 0, 0);
    add(shoe, new BoxGeometry(0.25, 0.12, 0.085), [0.04, 0.092 * side, 0.043], "#f1ede4");
  }
  const shade = new MeshBasicMaterial({ color: "#000000", transparent: true, opacity: 0.16 });
  joint(root, "shade", 0, 0, 0).add(
    new Mesh(new CircleGeometry(0.36, 14).translate(0, 0, 0.03), shade),
  );
  return new Model(root);
}

/** A person always looks the same, and a team wears one colour. */
export function posture({ name, team }: Avatar, stance: Stance): Record<string, PartProperties> {
  const pick = (colors: string[], text: string) => {
    const seed = [...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, 7);
    return colors[Math.floor(hash(seed, colors[0].charCodeAt(1)) * colors.length)];
  };
  const [shirt, trousers] = [pick(SHIRTS, team || name), pick(TROUSERS, name)];
  const [skin, hair] = [pick(SKINS, name), pick(HAIRS, name)];
  const { phase, pace, flying, swimming } = stance;
  const swing = Math.sin(phase) * pace * (1 - 0.85 * flying);
  const lean = pace * (4 + 38 * flying + 45 * swimming);
  const spread = 5 + 35 * flying + 60 * swimming;
  const bounce = 0.04 * Math.abs(Math.cos(phase)) * pace * (1 - flying);
  return {
    body: { Color: shirt, Turn: [0, lean, 0], Offset: [0, 0, bounce] },
    shade: { Visible: flying + swimming === 0 },
    hips: { Color: trousers },
    head: { Color: skin, Turn: [0, -0.7 * lean, 0] },
    hair: { Color: hair },
    "left arm": { Color: shirt, Turn: [spread, 38 * swing, 0] },
    "right arm": { Color: shirt, Turn: [-spread, -38 * swing, 0] },
    "left hand": { Color: skin },
    "right hand": { Color: skin },
    "left leg": { Color: trousers, Turn: [0, -36 * swing + 8 * flying, 0] },
    "right leg": { Color: trousers, Turn: [0, 36 * swing + 16 * flying, 0] },
  };
}
