"""Training of the BiLSTM. All but the phrase table needs the ``train`` extra."""
