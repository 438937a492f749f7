subdir('cli')
subdir('recipes')

foreach name : ['reflect_struct', 'load_config', 'summarize_job', 'own_analysis', 'own_reader']
  executable(name, name + '.cpp', dependencies: runlens_dep, override_options: unoptimised)
endforeach
executable('train', 'train.cpp', dependencies: part_deps['logging'], override_options: unoptimised)

# nvcc does not take the sanitizers' flags.
if cuda_dep.found() and get_option('b_sanitize') == 'none' and add_languages('cuda', required: false, native: false)
  executable(
    'describe_run',
    'describe_run.cu',
    dependencies: [part_deps['cuda'], part_deps['logging']],
    override_options: ['cuda_std=c++20', 'unity=off', 'warning_level=1'] + unoptimised,
  )
endif
