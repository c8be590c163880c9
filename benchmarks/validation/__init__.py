"""The cases of docs/validation.md. The tests assert the same ones."""

from . import contacts, joints, mechanisms

CASES = (*mechanisms.CASES, *joints.CASES, *contacts.CASES)
