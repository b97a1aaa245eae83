"""The labs and an instructor's own exercises: seeds, checks, keys and grading."""

from . import labs as labs
from .checking import Feedback
from .exercises import Exercise
from .gradebooks import gradebook
from .grading import grade
from .handouts import copy_notebooks as copy_notebooks
from .keys import Lab, answer_key, check
from .names import lab_seed

__all__ = ["Exercise", "Feedback", "Lab", "answer_key", "check", "grade", "gradebook", "lab_seed"]
