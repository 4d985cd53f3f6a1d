// White paint, with dust on the faces that look up.
@fragment
fn main(@location(0) normal: vec3f) -> @location(0) vec4f {
    let dust = clamp(normal.y, 0.0, 1.0);
    return vec4f(mix(vec3f(0.9), vec3f(0.45, 0.43, 0.4), dust), 1.0);
}
