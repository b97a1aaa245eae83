"""The labs and an instructor's own exercises: seeds, checks, keys and grading."""

from . import labs as labs
from .checking import Feedback
from .exercises import Exercise
from .gradebooks import gradebook
from .grading import grade
from .keys import Lab, answer_key, check
from .notebooks import copy_notebooks as copy_notebooks
from .pages import handout
from .students import lab_seed

__all__ = [
    "Exercise",
    "Feedback",
    "Lab",
    "answer_key",
    "check",
    "grade",
    "gradebook",
    "handout",
    "lab_seed",
]
