"""OpenAI's Chat Completions API, with each Bot as a model."""
