fuzzer = executable(
  'fuzzer',
  'main.cpp',
  'config_targets.cpp',
  'dump_targets.cpp',
  'metric_targets.cpp',
  'record_targets.cpp',
  'trace_targets.cpp',
  cpp_args: ['-fsanitize=fuzzer', fixtures_arg],
  link_args: '-fsanitize=fuzzer',
  dependencies: runlens_dep,
)

test('fuzz', find_program('search.sh'), args: [fuzzer, '-seed=1', '-runs=150'], suite: 'fuzz', timeout: 600)
