etl: [start, get_files, create_tables, process, end]
