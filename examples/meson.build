subdir('cli')

example_programs = {}
foreach name : ['reflect_struct', 'merge_intervals', 'summarize_job', 'own_analysis']
  example_programs += {name: executable(name, name + '.cpp', dependencies: runlens_dep)}
endforeach
