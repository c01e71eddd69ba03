reviews: [make_folder, convert, reviews_per_author, remove_folder]
