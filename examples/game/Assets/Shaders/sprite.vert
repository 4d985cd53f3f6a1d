#version 330 core
in vec4 corner;
out vec2 uv;

void main()
{
    uv = corner.zw;
    gl_Position = vec4(corner.xy, 0.0, 1.0);
}
