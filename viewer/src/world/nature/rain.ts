import { BufferAttribute, BufferGeometry, LineSegments, type Scene, ShaderMaterial } from "three";
import type { Sight } from "../sight.ts";
import { hash } from "./noise.ts";
import type { Weather } from "./weather.ts";

const DROPS = 4000;

const vertexShader = /* glsl */ `
  uniform vec2 wind, drift;
  uniform float time, spread;
  attribute float tail;
  varying float vFade;
  const float BOX = 22.0, FALL = 12.0;
  void main() {
    vec3 moved = position * BOX + vec3(drift * 0.5, -FALL * time) - cameraPosition / spread;
    vec3 offset = mod(moved, BOX) - BOX / 2.0 - tail * 0.05 * vec3(wind * 0.5, -FALL);
    vFade = (1.0 - 0.8 * tail) * smoothstep(BOX / 2.0, BOX / 5.0, length(offset));
    gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * offset * spread, 1.0);
  }`;

const fragmentShader = /* glsl */ `
  uniform vec3 ambient;
  varying float vFade;
  void main() {
    gl_FragColor = vec4(ambient + 0.15, 0.6 * vFade);
    #include <colorspace_fragment>
  }`;

/** Streaks in a box that travels with the eye. */
export class Rain {
  private readonly lines: LineSegments;
  private readonly spread = { value: 1 };

  constructor(
    scene: Scene,
    private readonly weather: Weather,
  ) {
    const points = new Float32Array(DROPS * 6).map((_, at) => hash(Math.floor(at / 6), at % 3));
    const tails = new Float32Array(DROPS * 2).map((_, at) => at % 2);
    const geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(points, 3))
      .setAttribute("tail", new BufferAttribute(tails, 1));
    const uniforms = { ...weather.uniforms, spread: this.spread };
    const look = { uniforms, vertexShader, fragmentShader, transparent: true, depthWrite: false };
    this.lines = new LineSegments(geometry, new ShaderMaterial(look));
    Object.assign(this.lines, { frustumCulled: false, renderOrder: 2 });
    scene.add(this.lines);
  }

  draw({ camera }: Sight): void {
    // The box must reach past the near plane, which recedes as the camera rises.
    this.spread.value = 2 ** Math.max(0, Math.ceil(Math.log2(camera.near / 2)));
    this.lines.visible = this.weather.rain > 0;
    this.lines.geometry.setDrawRange(0, 2 * Math.ceil(DROPS * this.weather.rain));
  }
}
