convert: [make_folder]
remove_folder: [reviews_per_author]
