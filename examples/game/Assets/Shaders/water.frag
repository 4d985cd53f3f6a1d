#version 330 core
#include "ripple.glsl"
uniform sampler2D tiles;
uniform float seconds;
in vec2 uv;
out vec4 colour;

void main()
{
    colour = texture(tiles, ripple(uv, seconds));
}
