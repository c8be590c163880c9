"""Regular waves, after Airy. Depths count from the moving surface (Wheeler 1970), so the pressure is zero there.

For each, with θ = k s − ω t + phase and the orbit's radius r = a e^(−k depth):

    rise  a cos θ      head  r cos θ      velocity  r ω (cos θ, sin θ)      acceleration  r ω² (sin θ, −cos θ)
"""

from __future__ import annotations

from ..jit import Array, helper
from ..math.approximations import UNITY, cosines_and_sines, fadings
from ..math.vectors import ZERO6, Vec3, add_scaled, highest, with_lane
from .records import Flow, WaterRecord, WaveRecord

_LANES = 6


@helper
def add_waves(waves: Array[WaveRecord], water: WaterRecord, time: float, flows: Array[Flow], count: int) -> None:
    """Six points at a time."""
    for first in range(0, count, _LANES):
        x = y = depths = heads = ZERO6
        for lane in range(_LANES):
            flow = flows[min(first + lane, count - 1)]
            x, y, depths = (
                with_lane(x, lane, flow.point.x),
                with_lane(y, lane, flow.point.y),
                with_lane(depths, lane, flow.depth),
            )
        for place in range(water.first_wave, water.first_wave + water.wave_count):
            wave = waves[place]
            along = add_scaled(x * wave.direction.x, wave.direction.y, y)
            wave.cosines, wave.sines = cosines_and_sines(
                add_scaled(UNITY * (wave.phase - wave.frequency * time), wave.wavenumber, along)
            )
            depths = add_scaled(depths, water.wave_scale * wave.amplitude, wave.cosines)
        speed_x = speed_y = speed_z = gain_x = gain_y = gain_z = ZERO6
        for place in range(water.first_wave, water.first_wave + water.wave_count):
            wave = waves[place]
            radii = fadings(highest(depths, ZERO6) * wave.wavenumber) * (water.wave_scale * wave.amplitude)
            level, upright, way, rate = (
                radii * wave.cosines,
                radii * wave.sines,
                wave.direction * wave.frequency,
                wave.frequency,
            )
            heads += level
            speed_x, speed_y = add_scaled(speed_x, way.x, level), add_scaled(speed_y, way.y, level)
            gain_x, gain_y = add_scaled(gain_x, rate * way.x, upright), add_scaled(gain_y, rate * way.y, upright)
            speed_z, gain_z = add_scaled(speed_z, rate, upright), add_scaled(gain_z, -rate * rate, level)
        for lane in range(_LANES):
            if first + lane < count:
                flow = flows[first + lane]
                flow.depth, flow.head = depths[lane], flow.head + heads[lane]
                flow.velocity += Vec3(speed_x[lane], speed_y[lane], speed_z[lane])
                flow.acceleration += Vec3(gain_x[lane], gain_y[lane], gain_z[lane])
