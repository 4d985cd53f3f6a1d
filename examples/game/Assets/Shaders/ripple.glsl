vec2 ripple(vec2 uv, float seconds)
{
    return uv + vec2(sin(uv.y * 40.0 + seconds) * 0.002, 0.0);
}
