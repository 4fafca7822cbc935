"""Skills: folders with a SKILL.md, named in the prompt and read when a task calls for one."""
