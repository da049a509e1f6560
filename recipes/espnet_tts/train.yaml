# A Tacotron 2 of a million weights, which two cores can train. Guided attention aligns it early.
token_type: phn
g2p: none
cleaner: none
feats_extract: fbank
feats_extract_conf: {fs: 16000, n_fft: 512, hop_length: 256, n_mels: 64, fmin: 50, fmax: 7600}
normalize: global_mvn
normalize_conf: {stats_file: stats/train/feats_stats.npz}
tts: tacotron2
tts_conf:
  embed_dim: 96
  econv_layers: 2
  econv_chans: 96
  eunits: 96
  adim: 48
  aconv_chans: 8
  aconv_filts: 7
  dlayers: 1
  dunits: 256
  prenet_units: 64
  postnet_layers: 2
  postnet_chans: 64
  reduction_factor: 4
  dropout_rate: 0.3
  zoneout_rate: 0.0
  guided_attn_loss_sigma: 0.15
  guided_attn_loss_lambda: 10.0

optim: adam
optim_conf: {lr: 0.004}
scheduler: exponentiallr
scheduler_conf: {gamma: 0.95}
grad_clip: 1.0
batch_type: sorted
batch_size: 16
max_epoch: 30
best_model_criterion: [[valid, loss, min]]
keep_nbest_models: 3
num_workers: 0
num_att_plot: 0
use_tensorboard: false
use_matplotlib: false
