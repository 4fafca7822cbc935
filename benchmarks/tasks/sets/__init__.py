"""The requests, in parts that each have their own files and as many tasks of each kind.

Whoever changes what a model sees must read neither the held-out half nor its transcripts.
"""

from benchmarks.tasks.sets import held_out_a, held_out_b, tuning_a, tuning_b

TUNING = tuning_a.TASKS + tuning_b.TASKS
HELD_OUT = held_out_a.TASKS + held_out_b.TASKS
HALVES = {"tuning": TUNING, "held-out": HELD_OUT, "both": TUNING + HELD_OUT}
