subdir('simulator')
