# A Conformer of half a million weights with CTC alone, which two cores can train.
frontend_conf: {n_fft: 400, hop_length: 160, n_mels: 40}
normalize: utterance_mvn
encoder: conformer
encoder_conf:
  input_layer: conv2d
  output_size: 80
  attention_heads: 2
  linear_units: 256
  num_blocks: 4
  cnn_module_kernel: 9
  dropout_rate: 0.0
  positional_dropout_rate: 0.0
  rel_pos_type: latest
model_conf: {ctc_weight: 1.0, report_cer: false, report_wer: false}

optim: adam
optim_conf: {lr: 0.002}
scheduler: warmuplr
scheduler_conf: {warmup_steps: 200}
batch_type: sorted
batch_size: 4
max_epoch: 10
best_model_criterion: [[valid, loss, min]]
keep_nbest_models: 3
num_workers: 0
num_att_plot: 0
use_tensorboard: false
use_matplotlib: false
