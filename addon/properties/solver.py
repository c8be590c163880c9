"""The solver's advanced settings, named as in SolverSettings."""

import bpy

from .fields import flag, integer, number, rescaled

_COUNT = {"min": 1, "soft_max": 100, "max": 10_000}
_TIME = {"default": 1 / 30, "min": 0, "max": 1000, "unit": "TIME_ABSOLUTE", "precision": 3}


class DrawbarSolver(bpy.types.PropertyGroup):
    max_substeps: integer(
        "Max Substeps", "How finely a step may be divided. Rounded down to a power of two", default=16, **_COUNT
    )
    double_steps: flag(
        "Double Steps",
        "Solve once for two steps while a scene of 400 or more loose bodies, and no machinery, is calm enough",
        default=True,
    )
    threads: integer(
        "Threads",
        "The most that a large scene may use, or zero for one on each core. The result is the same",
        min=0,
        soft_max=16,
        max=256,
    )
    min_sweeps: integer("Min Sweeps", "The iterations that a large pile gets in a substep", default=2, **_COUNT)
    max_sweeps: integer("Max Sweeps", "The iterations that a small pile, or a new one, may take", default=40, **_COUNT)
    sweep_tolerance: number(
        "Tolerance",
        "The error at which sweeps end, over a substep's speed of fall",
        default=2e-4,
        min=0,
        max=1,
        precision=5,
        step=0.01,
    )
    warm_start: flag("Warm Start", "Start the sweeps from the last substep's forces", default=True)
    max_direct_iterations: integer(
        "Max Iterations", "How often active limits and friction may be revised", default=24, **_COUNT
    )
    max_position_iterations: integer(
        "Max Corrections", "How often joints may be corrected for their curvature", default=8, **_COUNT
    )
    position_tolerance: number(
        "Tolerance", "The joint error at which corrections end, over the body's radius", default=5e-6, min=0, max=1
    )
    shown_position_tolerance: rescaled(
        "Tolerance (ppm)", "The joint error at which corrections end, over the body's radius", "position_tolerance"
    )

    linear_compliance: number("Linear Compliance (m/N)", "How far joints give under a force. Zero is rigid", min=0)
    shown_linear_compliance: rescaled("Compliance (mm/kN)", "How far joints give. Zero is rigid", "linear_compliance")
    angular_compliance: number(
        "Angular Compliance (rad/N·m)", "How far joints give under a torque. Zero is rigid", min=0
    )
    shown_angular_compliance: rescaled(
        "Compliance (mrad/kN·m)", "How far joints give. Zero is rigid", "angular_compliance"
    )
    linear_damping_time: number("Damping Time", "The damping of that compliance over its stiffness", **_TIME)
    angular_damping_time: number("Damping Time", "The damping of that compliance over its stiffness", **_TIME)
    linear_velocity_loss: number("Linear Velocity Loss (m/s per N)", "The speed that motors lose under a force", min=0)
    shown_linear_velocity_loss: rescaled(
        "Loss (mm/s per kN)", "The speed that motors lose under load", "linear_velocity_loss"
    )
    angular_velocity_loss: number(
        "Angular Velocity Loss (rad/s per N·m)", "The speed that motors lose under a torque", min=0
    )
    shown_angular_velocity_loss: rescaled(
        "Loss (mrad/s per kN·m)", "The speed that motors lose under load", "angular_velocity_loss"
    )
