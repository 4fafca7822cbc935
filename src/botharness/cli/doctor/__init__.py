"""`botharness doctor`."""
