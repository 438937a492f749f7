parallel_config:
  data_parallel: 2
  model_parallel: 4  # within one server
optimizer:
  lr: 1.0e-4
