"""Which message or firing each piece of work goes back to, and how many model requests that has cost."""
