import math

import pytest
from validate import PAGE
from validation import CASES


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_case_meets_its_reference_and_its_error_falls_with_the_step(case):
    steps = list(case.steps)
    if len(steps) > 1:
        steps.insert(1, 1 / (20 * round(1 / math.sqrt(steps[0] * steps[1]) / 20)))
    errors = [case.error(case.measure(step)) for step in steps]
    assert errors[-1] < case.tolerance
    assert errors == sorted(errors, reverse=True)


def test_the_page_has_a_row_for_each_case_and_step():
    rows = [line.split(" | ")[0][2:] for line in PAGE.read_text("utf-8").splitlines() if line.startswith("| ")]
    assert rows[1:] == [case.name for case in CASES for _ in case.steps]
