"""The requests, in parts that each have their own files and as many tasks of each kind.

Whoever changes what a model sees must read neither the held-out parts nor their transcripts. A part that has been read
moves to tuning, and a new one takes its place.
"""

from benchmarks.tasks.sets import held_out_a, held_out_b, tuning_a, tuning_b, tuning_c, tuning_d

TUNING = tuning_a.TASKS + tuning_b.TASKS + tuning_c.TASKS + tuning_d.TASKS
HELD_OUT = held_out_a.TASKS + held_out_b.TASKS
SETS = {"tuning": TUNING, "held-out": HELD_OUT, "both": TUNING + HELD_OUT}
