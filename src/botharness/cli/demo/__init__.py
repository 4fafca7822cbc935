"""`botharness demo`: a small team does a real job on the real runtime. Only the model is scripted."""
