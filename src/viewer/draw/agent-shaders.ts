// An agent is one point sprite: a disc, which gets a rim and a heading once it is large enough to show them.

export const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec4 glide;
layout(location = 1) in vec4 body; // heading, height, radius
layout(location = 2) in vec4 style; // colour, whether selected
uniform vec3 camera; // corner, device pixels to a unit
uniform vec2 canvasSize;
uniform vec2 storey;
uniform float progress;
uniform float leastRadius;
flat out vec4 colour;
flat out vec2 heading;
flat out vec2 radii; // of the disc and of the sprite
flat out float isSelected;

void main() {
  vec2 pixel = (mix(glide.xy, glide.zw, progress) - camera.xy) * camera.z;
  float radius = max(body.w * camera.z, leastRadius);
  isSelected = style.a;
  radii = vec2(radius, radius + 0.5 + isSelected * min(radius, 2.5));
  colour = vec4(style.rgb, isSelected > 0.0 || (body.z >= storey.x && body.z < storey.y) ? 1.0 : 0.2);
  heading = body.xy;
  gl_PointSize = 2.0 * radii.y;
  gl_Position = vec4((2.0 * pixel / canvasSize - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}`;

export const FRAGMENT_SHADER = `#version 300 es
precision highp float;
flat in vec4 colour;
flat in vec2 heading;
flat in vec2 radii;
flat in float isSelected;
out vec4 result;

void main() {
  vec2 offset = (2.0 * gl_PointCoord - 1.0) * radii.y;
  float beyond = length(offset) - radii.x;
  float detail = smoothstep(2.0, 5.0, radii.x);
  vec3 paint = mix(colour.rgb, 0.55 * colour.rgb, detail * smoothstep(-1.8, -0.8, beyond));

  float ahead = dot(offset, heading);
  float aside = abs(dot(offset, vec2(-heading.y, heading.x)));
  float inArrow = min(0.55 * (0.68 * radii.x - ahead) - aside, ahead + 0.15 * radii.x - 0.45 * (0.3 * radii.x - aside));
  paint = mix(paint, vec3(1.0), 0.92 * smoothstep(3.5, 6.0, radii.x) * smoothstep(-0.5, 0.5, inArrow));

  paint = mix(paint, vec3(0.1, 0.95, 0.6), isSelected * smoothstep(-0.5, 0.5, beyond));
  float opacity = colour.a * clamp(radii.y - length(offset), 0.0, 1.0);
  result = vec4(paint * opacity, opacity);
}`;
