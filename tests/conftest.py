import pytest
from drawbar.solver import Ball, Body
from hypothesis import settings
from rigs import run

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("repeatable")


@pytest.fixture(params=["iterative", "direct"])
def solved(request):
    """Runs a body on a ground in either solver. A joint to a speck at its centre changes nothing else."""

    def simulate(seconds, ground, body, **model):
        if request.param == "iterative":
            return run(seconds, ground, body, **model)
        speck = Body(
            mass=max(1e-12, 1e-7 * body.mass_properties().mass), position=body.position, velocity=body.velocity
        )
        joint = Ball(body=speck, base=body, position=body.position)
        return run(seconds, ground, body, speck, joints=[joint], **model)

    return simulate
