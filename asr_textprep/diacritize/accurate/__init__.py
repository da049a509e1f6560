"""The accurate model: the BiLSTM with a pretrained encoder's states as a further input."""

# The environment variable that names a file in which to keep the encoder's states.
STATES_VARIABLE = "ASR_TEXTPREP_STATES"
