"""File and shell tools on other machines, through Temporal. Only `link` and `worker` import it."""
