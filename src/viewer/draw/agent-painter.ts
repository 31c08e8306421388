// Draws all agents in one call. The graphics card moves them between frames, so a repaint costs nothing for each.
import { MOTION, MOTION_SIZE } from '../model/agent-rows.js';
import type { Camera } from '../model/camera.js';
import type { Crowd } from '../model/crowd.js';
import type { Scene } from '../model/scene.js';
import type { Colouring } from '../session.js';
import { FRAGMENT_SHADER, VERTEX_SHADER } from './agent-shaders.js';
import { Inputs } from './inputs.js';
import { pixelOf, schemeOf } from './palette.js';

/** In CSS pixels. However far away, an agent stays visible. */
const MIN_RADIUS = 1.1;
const FLOAT_BYTES = 4;
/** Stands in for infinity, which a shader need not support. */
const HIGHEST = 1e30;

export class AgentPainter {
  readonly #canvas: HTMLCanvasElement;
  readonly #gl: WebGL2RenderingContext;
  #resources: Resources;

  /** Undefined where the browser has no WebGL 2. */
  static on(canvas: HTMLCanvasElement): AgentPainter | undefined {
    const gl = canvas.getContext('webgl2', { antialias: false, depth: false });
    return gl ? new AgentPainter(canvas, gl) : undefined;
  }

  private constructor(canvas: HTMLCanvasElement, gl: WebGL2RenderingContext) {
    this.#canvas = canvas;
    this.#gl = gl;
    this.#resources = prepare(gl);
    // A context is given back only to a page that asks for it in this way.
    canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
    canvas.addEventListener('webglcontextrestored', () => {
      this.#resources = prepare(gl);
    });
  }

  paint(scene: Scene | undefined, camera: Camera, colouring: Colouring, now: number): void {
    const gl = this.#gl;
    const { uniform, uploaded, painted } = this.#resources;
    const progress = scene?.crowd.progress(now) ?? 0;
    const rows = [scene?.crowd, scene?.crowd.revision, colouring];
    const view = [camera.x, camera.y, camera.zoom, camera.width, camera.height, devicePixelRatio, scene?.storey];
    if (!painted.differFrom(...rows, ...view, progress)) return;
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * devicePixelRatio));
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    if (scene === undefined) return;
    if (uploaded.differFrom(...rows)) this.#upload(scene.crowd, colouring);
    gl.uniform3f(uniform('camera'), camera.x, camera.y, camera.zoom * devicePixelRatio);
    gl.uniform2f(uniform('canvasSize'), width, height);
    gl.uniform2f(uniform('storey'), Math.max(scene.storey.from, -HIGHEST), Math.min(scene.storey.to, HIGHEST));
    gl.uniform1f(uniform('progress'), progress);
    gl.uniform1f(uniform('leastRadius'), MIN_RADIUS * devicePixelRatio);
    gl.drawArrays(gl.POINTS, 0, scene.crowd.count);
  }

  #upload(crowd: Crowd, colouring: Colouring): void {
    const gl = this.#gl;
    const { motion, isSelected } = crowd.rows;
    const { values, colours } = schemeOf(crowd, colouring);
    const styles = new Uint32Array(crowd.count);
    for (let row = 0; row < styles.length; row++)
      styles[row] = pixelOf(colours[values[row] % colours.length], 255 * isSelected[row]);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#resources.motionBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, motion, gl.DYNAMIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#resources.styleBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, styles, gl.DYNAMIC_DRAW);
  }
}

/** All that goes with a context when it is lost. */
interface Resources {
  motionBuffer: WebGLBuffer;
  styleBuffer: WebGLBuffer;
  uniform(name: string): WebGLUniformLocation | null;
  uploaded: Inputs;
  painted: Inputs;
}

function prepare(gl: WebGL2RenderingContext): Resources {
  const program = link(gl);
  const [motionBuffer, styleBuffer] = [gl.createBuffer(), gl.createBuffer()];
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, motionBuffer);
  gl.vertexAttribPointer(0, 4, gl.FLOAT, false, MOTION_SIZE * FLOAT_BYTES, MOTION.fromX * FLOAT_BYTES);
  gl.vertexAttribPointer(1, 4, gl.FLOAT, false, MOTION_SIZE * FLOAT_BYTES, MOTION.headingX * FLOAT_BYTES);
  gl.bindBuffer(gl.ARRAY_BUFFER, styleBuffer);
  gl.vertexAttribPointer(2, 4, gl.UNSIGNED_BYTE, true, 0, 0);
  for (const attribute of [0, 1, 2]) gl.enableVertexAttribArray(attribute);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  const uniform = (name: string): WebGLUniformLocation | null => gl.getUniformLocation(program, name);
  return { motionBuffer, styleBuffer, uniform, uploaded: new Inputs(), painted: new Inputs() };
}

function link(gl: WebGL2RenderingContext): WebGLProgram {
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(kind) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost())
    throw new Error(`the agents' shaders do not link: ${gl.getProgramInfoLog(program)}`);
  return program;
}
