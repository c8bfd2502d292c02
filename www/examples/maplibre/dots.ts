/** Round dots on a map, drawn with WebGL from a buffer that grows as they are added. */
import { MercatorCoordinate, type CustomRenderMethodInput, type LngLatLike } from 'maplibre-gl';

const VERTEX_SHADER = `#version 300 es
  uniform mat4 matrix;
  layout(location = 0) in vec2 position;
  void main() {
    gl_Position = matrix * vec4(position, 0, 1);
    gl_PointSize = 9.0;
  }`;

const FRAGMENT_SHADER = `#version 300 es
  precision mediump float;
  out vec4 color;
  void main() {
    if (distance(gl_PointCoord, vec2(0.5)) > 0.5) discard;
    color = vec4(0.35, 0.9, 0.7, 1);
  }`;

const BYTES_PER_DOT = 8;

export class Dots {
  count = 0;
  readonly #gl: WebGL2RenderingContext;
  readonly #program: WebGLProgram;
  readonly #buffer: WebGLBuffer;

  constructor(gl: WebGL2RenderingContext, capacity: number) {
    this.#gl = gl;
    this.#program = gl.createProgram();
    this.#attach(gl.VERTEX_SHADER, VERTEX_SHADER);
    this.#attach(gl.FRAGMENT_SHADER, FRAGMENT_SHADER);
    gl.linkProgram(this.#program);
    this.#buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferData(gl.ARRAY_BUFFER, capacity * BYTES_PER_DOT, gl.DYNAMIC_DRAW);
  }

  add(place: LngLatLike): void {
    const gl = this.#gl;
    const { x, y } = MercatorCoordinate.fromLngLat(place);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferSubData(gl.ARRAY_BUFFER, this.count++ * BYTES_PER_DOT, new Float32Array([x, y]));
  }

  draw({ defaultProjectionData: { mainMatrix } }: CustomRenderMethodInput): void {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    gl.uniformMatrix4fv(gl.getUniformLocation(this.#program, 'matrix'), false, mainMatrix);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.drawArrays(gl.POINTS, 0, this.count);
  }

  #attach(type: GLenum, source: string): void {
    const gl = this.#gl;
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(this.#program, shader);
  }
}
