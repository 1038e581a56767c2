import { Vector3 } from "three";
import { approach, clamp, degToRad, nearestTurn, radToDeg, towards } from "../math.ts";

export interface Limits {
  pitch: [least: number, most: number];
  distance: [least: number, most: number];
}

/** A place for the camera: looking at `target` from `distance`, along a heading, pitched down. */
export class Orbit {
  readonly target = new Vector3();
  heading = 90;

  constructor(
    public pitch: number,
    public distance: number,
  ) {}

  /** The unit vector from the target to the eye. */
  get back(): Vector3 {
    const pitch = degToRad(this.pitch);
    return towards(this.heading).multiplyScalar(-Math.cos(pitch)).setZ(Math.sin(pitch));
  }

  get eye(): Vector3 {
    return this.back.multiplyScalar(this.distance).add(this.target);
  }

  lookFrom(eye: Vector3): void {
    const way = this.target.clone().sub(eye);
    const level = Math.hypot(way.x, way.y);
    this.distance = Math.max(way.length(), 0.01);
    this.heading = level > 0 ? radToDeg(Math.atan2(way.y, way.x)) : 90;
    this.pitch = clamp(radToDeg(Math.atan2(-way.z, level)), -89.9, 89.9);
  }

  limit({ pitch, distance }: Limits): void {
    this.pitch = clamp(this.pitch, ...pitch);
    this.distance = clamp(this.distance, ...distance);
  }

  /** Eases after another orbit. An infinite rate copies it. */
  follow(goal: Orbit, rate: number, seconds: number): void {
    for (const axis of ["x", "y", "z"] as const) {
      this.target[axis] = approach(this.target[axis], goal.target[axis], rate, seconds);
    }
    this.heading = approach(this.heading, nearestTurn(this.heading, goal.heading), rate, seconds);
    this.pitch = approach(this.pitch, goal.pitch, rate, seconds);
    this.distance = approach(this.distance, goal.distance, rate, seconds);
  }
}
