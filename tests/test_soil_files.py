import json
import math
import re
from dataclasses import replace

import pytest
from drawbar.solver import ModelError, Soil, SoilPreset, read_soil, write_soil
from hypothesis import given
from hypothesis import strategies as st

TEXT = """{
   "BulkProperties": {"cohesion": 12000.0, "density": 1300, "frictionAngle": 0.7, "maximumDensity": "inf"},
   "ExcavationContactProperties": {"maximumAggregateNormalForce": "inf", "depthDecayFactor": 3},
   "ParticleProperties": {"particleFriction": 0.6},
   "description": "Lerjord från Umeå"
}
"""
CLAY = Soil(
    cohesion=12000, density=1300, friction_angle=0.7, max_density=math.inf, unloading_factor=3, particle_friction=0.6
)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_preset_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "clay.json").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_soil(tmp_path / "clay.json") == CLAY


@given(st.sampled_from(SoilPreset), st.floats(0, 1e9), st.floats(0, 1.2), st.sampled_from([5000.0, math.inf]))
def test_a_written_soil_is_strict_json_and_reads_back(tmp_path_factory, preset, cohesion, angle, most):
    soil = replace(Soil.preset(preset), cohesion=cohesion, friction_angle=angle, max_density=most)
    path = tmp_path_factory.getbasetemp() / "soil.json"
    write_soil(soil, path)
    json.loads(path.read_text(), parse_constant=pytest.fail)
    assert read_soil(path) == soil


@given(st.integers(0, len(TEXT)), st.integers(0, 9), st.binary(max_size=6))
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, start, length, junk):
    path, data = tmp_path_factory.getbasetemp() / "damaged.json", TEXT.encode()
    path.write_bytes(data[:start] + junk + data[start + length :])
    try:
        outcome = type(read_soil(path)).__name__
    except ModelError as error:
        outcome = str(error)
    assert outcome == "Soil" or "damaged.json" in outcome


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "it is empty"),
        ("[1, 2]", "it holds no soil"),
        (TEXT.replace("1300,", "1300"), "line 2, column"),
        (TEXT.replace("1300", "-5"), "BulkProperties.density"),
        (TEXT.replace("1300", '"heavy"'), "Give a number"),
        (TEXT.replace("1300", "NaN"), "BulkProperties.density"),
        (TEXT.replace("0.7", "40"), "Give it in radians: 0.6981"),
        (TEXT.replace("cohesion", "cohesoin"), 'Write "cohesion"'),
        (TEXT.replace('"density"', '"cohesion"'), 'two values for "cohesion"'),
        (TEXT.replace("particleFriction", "swellFactor"), "Move it to BulkProperties"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 1_000_001, "over the limit"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_preset_is_named_with_the_cause(tmp_path, text, words):
    (tmp_path / "bad.json").write_text(text, "utf-8")
    with pytest.raises(ModelError, match=f"bad.json.*{re.escape(words)}"):
        read_soil(tmp_path / "bad.json")


def test_a_missing_file_a_missing_folder_and_an_unknown_preset_are_named(tmp_path):
    with pytest.raises(ModelError, match=r"gone\.json.*cannot be read"):
        read_soil(tmp_path / "gone.json")
    with pytest.raises(ModelError, match=r"soil\.json.*cannot be written"):
        write_soil(Soil(), tmp_path / "gone" / "soil.json")
    with pytest.raises(ModelError, match="WET_SAND"):
        Soil.preset("MUD")
