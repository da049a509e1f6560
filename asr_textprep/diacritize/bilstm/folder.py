"""What the folder of a two-level BiLSTM holds."""

WORD_GRAPH, LINE_GRAPH, WINDOWS = "words.onnx", "lines.onnx", "windows.npy"
WEIGHTS_FILE, PHRASES = "weights.npz", "phrases.npz"
