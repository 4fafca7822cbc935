"""Does a real model get everyday jobs done? `uv run python -m benchmarks.tasks --help`.

**Tasks.** 128 requests, a quarter of them in Chinese, in two halves with as many of each kind. Tune on one and report
the other. The requests and their checks, in `sets`, were written by a model.

**Done** is judged by the outcome alone: the text that reached the person after their last message, the files on disk,
the lines added to the agent's lasting memory, and the times at which its stored reminders will fire. Copies of the
request, tool markup and reasoning are taken out of the answer first. A task also fails if it changed a file that it
was not asked to, or set more reminders than were asked for.

**Contestants** start afresh for each task, with their default tools, in a bubblewrap sandbox that has their home, the
working folder at /home/user/project, the time zone UTC, and no network but the model. So this takes Linux.

- BotHarness has its default Bot, with the folder granted. Each card is counted; an approval is allowed once, a request
  for a folder gets that folder, and a question gets no answer.
- nanobot has the folder as its chat's project, and Hermes as its cwd. Both may do anything unasked, so show no cards.
- The plain loop, `plain_loop.py`, is what a model can do with next to no harness.

**The meter** stands between each contestant and the model. It sets temperature 0 and no penalties, and the same limits
on output tokens and calls for all, so the server must accept `temperature` and `max_tokens`. Tokens are the server's
own count of every prompt, cached or not, and every output. Prompts hold the time and random ids, so two runs can differ
by a few tasks even at temperature 0.

The built-in server gets a context of 32,768 tokens. Give Ollama as much, with OLLAMA_CONTEXT_LENGTH, or it cuts the
longer prompts short. A model that reasons needs a higher `--max-output`.
"""
