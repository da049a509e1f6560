"""Training of the BiLSTM. Needs the ``train`` extra, and ``camel`` for a morphology database."""
